// Delays beats by a number of registers, which may be zero. Registers beside these, that load when
// they do, stay in step with them.
module reduce_delay #(
  parameter int unsigned Bits   = 8,
  parameter int unsigned Cycles = 1
) (
  // verilator lint_off UNUSEDSIGNAL
  input  logic            clk_i,
  input  logic            rst_ni,
  // verilator lint_on UNUSEDSIGNAL

  input  logic            in_valid_i,
  input  logic [Bits-1:0] in_data_i,

  output logic            out_valid_o,
  input  logic            out_ready_i,
  output logic [Bits-1:0] out_data_o,

  output logic [Cycles:0] ready_o,      // after each number of registers, so bit 0 is the input's
  output logic            active_o      // a beat enters, moves up or leaves at the next edge
);

  logic [Cycles:0] moves;

  for (genvar n = 0; n <= Cycles; n++) begin : gen_tap
    logic valid, ready;
    logic [Bits-1:0] data;
    assign ready_o[n] = ready;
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
  assign gen_tap[Cycles].ready = out_ready_i;
  assign out_valid_o = gen_tap[Cycles].valid;
  assign out_data_o = gen_tap[Cycles].data;
  assign active_o = |moves;

endmodule
