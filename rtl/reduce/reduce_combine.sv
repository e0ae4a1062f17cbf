// Applies one operation to two widened beats, lane by lane. Combinational.
//
// The lanes are loops rather than instances, so that a simulator evaluates only those in use.
module reduce_combine #(
  parameter int unsigned Bytes = 8
) (
  input  logic [3:0]          data_type_i,
  input  logic [2:0]          op_i,
  input  logic [12:0]         bytes_i,      // words beyond these are idle, and pass operand_i on
  input  logic [32*Bytes-1:0] partial_i,
  input  logic [32*Bytes-1:0] operand_i,
  output logic [32*Bytes-1:0] partial_o
);

  logic [3:0] word_elements;
  assign word_elements = 4'd8 >> reduce_pkg::log2_size(data_type_i);

  always_comb begin
    partial_o = operand_i;
    for (int word = 0; word < Bytes / 8; word++) begin
      if (13'(8 * word) < bytes_i) begin
        if (!reduce_pkg::is_float(data_type_i)) begin
          partial_o[256*word+:64] = reduce_integer_pkg::combine_integers(
              data_type_i, op_i, partial_i[256*word+:64], operand_i[256*word+:64]);
        end else if (data_type_i == reduce_pkg::Fp64) begin
          partial_o[256*word+:64] = reduce_float_pkg::combine_fp64(
              op_i, partial_i[256*word+:64], operand_i[256*word+:64]);
        end else begin
          for (int lane = 0; lane < 8; lane++) begin
            if (4'(lane) < word_elements) begin
              partial_o[256*word+32*lane+:32] = reduce_float_pkg::combine_fp32(
                  op_i, partial_i[256*word+32*lane+:32], operand_i[256*word+32*lane+:32]);
            end
          end
        end
      end
    end
  end

endmodule
