// Delays beats by a number of cycles, which may be zero. A skid register at the end catches the
// beat that is refused, so that in_ready_o does not depend on out_ready_i.
module reduce_pipe #(
  parameter int unsigned Bits   = 8,
  parameter int unsigned Cycles = 1
) (
  input  logic            clk_i,
  input  logic            rst_ni,

  input  logic            in_valid_i,
  output logic            in_ready_o,
  input  logic [Bits-1:0] in_data_i,

  output logic            out_valid_o,
  input  logic            out_ready_i,
  output logic [Bits-1:0] out_data_o,

  output logic            active_o      // a beat enters or moves up at the next edge
);

  logic delayed_valid, skid_valid_q;
  logic [Bits-1:0] delayed_data, skid_data_q;
  // verilator lint_off UNUSEDSIGNAL
  logic [Cycles:0] ready;
  // verilator lint_on UNUSEDSIGNAL

  reduce_delay #(.Bits(Bits), .Cycles(Cycles)) u_delay (
    .clk_i,
    .rst_ni,
    .in_valid_i,
    .in_data_i,
    .out_valid_o(delayed_valid),
    .out_ready_i(!skid_valid_q),
    .out_data_o (delayed_data),
    .ready_o    (ready),
    .active_o
  );

  assign in_ready_o = ready[0];
  assign out_valid_o = skid_valid_q || delayed_valid;
  assign out_data_o = skid_valid_q ? skid_data_q : delayed_data;

  always_ff @(posedge clk_i) begin
    if (delayed_valid && !skid_valid_q && !out_ready_i) skid_data_q <= delayed_data;
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) skid_valid_q <= 1'b0;
    else skid_valid_q <= out_valid_o && !out_ready_i;
  end

endmodule
