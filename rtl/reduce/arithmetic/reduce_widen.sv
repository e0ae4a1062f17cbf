// Spreads the floats of up to 32 bits over the float lanes, from lane 0 of each word.
// Combinational.
// verilator lint_off WIDTHCONCAT
module reduce_widen #(
  parameter int unsigned Words        = 1,
  parameter int unsigned Lanes        = 4,  // in each word
  parameter logic [13:0] Types        = reduce_pkg::AllTypes,
  parameter logic        Fp32Partials = 1'b0
) (
  input  logic                      valid_i,
  input  logic [3:0]                data_type_i,
  input  logic [Words*64-1:0]       data_i,
  output logic [Words*Lanes*32-1:0] wide_o
);

  logic is_fp32, is_fp16, is_bf16, is_fp8;
  logic [Words*Lanes*32-1:0] wide;

  assign is_fp32 = Types[reduce_pkg::Fp32] && data_type_i == reduce_pkg::Fp32;
  assign is_fp16 = Types[reduce_pkg::Fp16] && data_type_i == reduce_pkg::Fp16;
  assign is_bf16 = Types[reduce_pkg::Bf16] && data_type_i == reduce_pkg::Bf16;
  assign is_fp8 = reduce_pkg::is_among(data_type_i, Types & reduce_pkg::Fp8Types);

  always_comb begin
    wide = 'x;
    if (valid_i) begin
      for (int word = 0; word < Words; word++) begin
        if (is_fp32) begin
          wide[32*Lanes*word+:64] = data_i[64*word+:64];
        end else if (is_bf16 || is_fp16) begin
          for (int lane = 0; lane < 4; lane++) begin
            wide[32*(Lanes*word+lane)+:32] =
                is_fp16 ? reduce_convert_pkg::widen_fp16(data_i[64*word+16*lane+:16])
                        : {data_i[64*word+16*lane+:16], 16'd0};
          end
        end else if (is_fp8) begin
          for (int lane = 0; lane < Lanes; lane++) begin
            wide[32*(Lanes*word+lane)+:32] = reduce_convert_pkg::widen_fp8(
                data_type_i == reduce_pkg::Fp8E4M3, data_i[64*word+8*lane+:8]);
          end
        end
      end
    end
  end

  if (Fp32Partials) begin : gen_rebias
    always_comb begin
      for (int lane = 0; lane < Words * Lanes; lane++) begin
        wide_o[32*lane+:32] = reduce_convert_pkg::to_fp32(
            wide[32*lane+:32], reduce_convert_pkg::bias_below_fp32(data_type_i));
      end
    end
  end else begin : gen_as_they_are
    assign wide_o = wide;
  end

endmodule
// verilator lint_on WIDTHCONCAT
