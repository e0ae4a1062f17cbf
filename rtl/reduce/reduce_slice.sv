// Some bytes of a stage: it corrects the operand, registers it beside the partial result, and
// combines them. Each slice has its own copy of the control, which would otherwise fan out too far.
module reduce_slice #(
  parameter int unsigned Bytes        = 8,
  parameter int unsigned Depth        = 4,
  parameter logic [13:0] Types        = reduce_pkg::AllTypes,
  parameter int unsigned MaxChildren  = 8,
  parameter logic        Fp32Partials = 1'b0,
  parameter logic        AlwaysFirst  = 1'b0,  // so that synthesis leaves the adders out
  localparam int unsigned CountBits = $clog2(Bytes + 1),
  localparam int unsigned PartialBits =
      Bytes / 8 * reduce_pkg::partial_bits(MaxChildren, Fp32Partials)
) (
  input  logic                   clk_i,
  input  logic [Depth-1:0]       load_i,    // of each register
  input  logic                   valid_i,
  input  logic                   first_i,
  input  logic [3:0]             data_type_i,
  input  logic [2:0]             op_i,
  input  logic [CountBits-1:0]   bytes_i,
  input  logic [8*Bytes-1:0]     operand_i,
  input  logic [Bytes-1:0]       check_i,
  input  logic [PartialBits-1:0] partial_i,
  output logic [1:0]             errors_o,  // two and one, after the first register
  output logic [PartialBits-1:0] partial_o,
  output logic [2:0]             flags_o
);

  logic first_q;
  logic [3:0] data_type_q;
  logic [2:0] op_q;
  logic [CountBits-1:0] bytes_q;
  logic [8*Bytes-1:0] operand_q;
  logic [PartialBits-1:0] partial_q;

  always_ff @(posedge clk_i) begin : correct
    logic [65:0] decoded;
    logic [8*Bytes-1:0] operand;
    logic [1:0] errors;

    if (load_i[0]) bytes_q <= valid_i ? bytes_i : '0;
    if (load_i[0] && valid_i) begin
      errors = '0;
      for (int word = 0; word < Bytes / 8; word++) begin
        decoded = reduce_secded_pkg::decode(operand_i[64*word+:64], check_i[8*word+:8]);
        operand[64*word+:64] = decoded[63:0];
        errors = errors | decoded[65:64];
      end
      {first_q, data_type_q, op_q, errors_o} <= {first_i, data_type_i, op_i, errors};
      operand_q <= operand;
      partial_q <= partial_i;
    end
  end

  reduce_combine #(
    .Bytes       (Bytes),
    .Cycles      (Depth),
    .Types       (Types),
    .MaxChildren (MaxChildren),
    .Fp32Partials(Fp32Partials)
  ) u_combine (
    .clk_i,
    .load_i,
    .first_i    (AlwaysFirst || first_q),
    .data_type_i(data_type_q),
    .op_i       (op_q),
    .bytes_i    (13'(bytes_q)),
    .operand_i  (operand_q),
    .partial_i  (AlwaysFirst ? PartialBits'(0) : partial_q),
    .partial_o,
    .flags_o
  );

endmodule
