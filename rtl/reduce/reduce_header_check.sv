// Gives the header of a combined beat: the operand's, with the error bit set if it is malformed or
// differs from that of the children before it. Combinational.
module reduce_header_check #(
  parameter int unsigned Width = 256,
  parameter logic [13:0] Types = reduce_pkg::AllTypes
) (
  input  logic                first_i,
  input  reduce_pkg::header_t operand_i,
  input  reduce_pkg::header_t upstream_i,
  output reduce_pkg::header_t header_o
);

  logic [12:0] stray_bytes;
  logic defined, fits, agrees;

  assign stray_bytes = operand_i.bytes & ~(13'h1fff << reduce_pkg::log2_size(operand_i.data_type));
  assign defined = reduce_pkg::is_defined(operand_i.data_type, operand_i.op) &&
                   reduce_pkg::is_among(operand_i.data_type, Types);
  assign fits = operand_i.bytes != '0 && operand_i.bytes <= 13'(Width) && stray_bytes == '0;

  // An error upstream is either a difference or also this operand's, so it is never lost.
  assign agrees = first_i || operand_i == upstream_i;

  always_comb begin
    header_o = operand_i;
    header_o.error = operand_i.error || !(defined && fits && agrees);
  end

endmodule
