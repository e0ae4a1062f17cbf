// Takes the place of the arithmetic in the proofs. Each stage shifts in one bit of its operand, so a
// result shows which beats were combined, and in what order. The registers load as the real ones
// do, so it also shows that the data keeps step with its header.
module reduce_combine #(
  parameter int unsigned Bytes        = 8,
  parameter int unsigned Cycles       = 4,
  parameter logic [13:0] Types        = 0,
  parameter int unsigned MaxChildren  = 8,
  parameter logic        Fp32Partials = 1'b0,
  localparam int unsigned PartialBits = reduce_pkg::partial_bits(MaxChildren, Fp32Partials)
) (
  input  logic                   clk_i,
  input  logic [Cycles-1:0]      load_i,
  input  logic                   first_i,
  input  logic [3:0]             data_type_i,
  input  logic [2:0]             op_i,
  input  logic [12:0]            bytes_i,
  input  logic [8*Bytes-1:0]     operand_i,
  input  logic [PartialBits-1:0] partial_i,
  output logic [PartialBits-1:0] partial_o,
  output logic [2:0]             flags_o
);

  for (genvar cycle = 0; cycle < Cycles; cycle++) begin : gen_cycle
    logic [3:0] trace;

    if (cycle == 0) begin : gen_input
      assign trace = {first_i ? 3'd0 : partial_i[2:0], operand_i[0]};
    end else begin : gen_register
      always_ff @(posedge clk_i) if (load_i[cycle]) trace <= gen_cycle[cycle-1].trace;
    end
  end

  assign partial_o = gen_cycle[Cycles-1].trace;
  assign flags_o = '0;

endmodule

module reduce_narrow #(
  parameter int unsigned Bytes        = 8,
  parameter logic [13:0] Types        = 0,
  parameter int unsigned MaxChildren  = 8,
  parameter logic        Fp32Partials = 1'b0,
  localparam int unsigned PartialBits = reduce_pkg::partial_bits(MaxChildren, Fp32Partials)
) (
  input  logic                   clk_i,
  input  logic [1:0]             load_i,
  input  logic [3:0]             data_type_i,
  input  logic [2:0]             op_i,
  input  logic [12:0]            bytes_i,
  input  logic [PartialBits-1:0] partial_i,
  output logic [8*Bytes-1:0]     data_o,
  output logic [1:0]             flags_o
);

  logic [3:0] held_q, done_q;

  always_ff @(posedge clk_i) begin
    if (load_i[0]) held_q <= partial_i[3:0];
    if (load_i[1]) done_q <= held_q;
  end

  assign data_o = done_q;
  assign flags_o = '0;

endmodule
