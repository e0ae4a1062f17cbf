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

  logic [Cycles:0] moves;
  logic skid_valid_q;
  logic [Bits-1:0] skid_data_q;

  // Tap n is the handshake after n registers.
  for (genvar n = 0; n <= Cycles; n++) begin : gen_tap
    logic valid, ready;
    logic [Bits-1:0] data;
    assign moves[n] = valid && ready;
  end

  for (genvar n = 0; n != Cycles; n++) begin : gen_register
    reduce_register #(.Bits(Bits)) u_register (
      .clk_i,
      .rst_ni,
      .in_valid_i (gen_tap[n].valid),
      .in_ready_o (gen_tap[n].ready),
      .in_data_i  (gen_tap[n].data),
      .out_valid_o(gen_tap[n+1].valid),
      .out_ready_i(gen_tap[n+1].ready),
      .out_data_o (gen_tap[n+1].data)
    );
  end

  assign gen_tap[0].valid = in_valid_i;
  assign gen_tap[0].data = in_data_i;
  assign in_ready_o = gen_tap[0].ready;

  assign gen_tap[Cycles].ready = !skid_valid_q;
  assign out_valid_o = skid_valid_q || gen_tap[Cycles].valid;
  assign out_data_o = skid_valid_q ? skid_data_q : gen_tap[Cycles].data;
  assign active_o = |moves;

  always_ff @(posedge clk_i) begin
    if (moves[Cycles] && !out_ready_i) skid_data_q <= gen_tap[Cycles].data;
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) skid_valid_q <= 1'b0;
    else skid_valid_q <= out_valid_o && !out_ready_i;
  end

endmodule
