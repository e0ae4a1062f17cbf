// Rounds the accumulators back into a beat, and makes every NaN the quiet one. Combinational.
module reduce_narrow #(
  parameter int unsigned Bytes = 8
) (
  input  logic [3:0]          data_type_i,
  input  logic [12:0]         bytes_i,      // the rest of data_o is zero
  input  logic [32*Bytes-1:0] wide_i,
  output logic [8*Bytes-1:0]  data_o
);

  function automatic logic [63:0] narrow_word(input logic [3:0] data_type,
                                              input logic [255:0] wide);
    narrow_word = wide[63:0];
    case (data_type)
      reduce_pkg::Fp64: narrow_word = reduce_convert_pkg::canonical(wide[63:0], 6'd11, 6'd52);
      reduce_pkg::Fp32: begin
        for (int lane = 0; lane < 2; lane++) begin
          narrow_word[32*lane+:32] =
              32'(reduce_convert_pkg::canonical(64'(wide[32*lane+:32]), 6'd8, 6'd23));
        end
      end
      reduce_pkg::Fp16, reduce_pkg::Bf16: begin
        for (int lane = 0; lane < 4; lane++) begin
          narrow_word[16*lane+:16] = reduce_convert_pkg::narrow_16(data_type, wide[32*lane+:32]);
        end
      end
      reduce_pkg::Fp8E4M3, reduce_pkg::Fp8E5M2: begin
        for (int lane = 0; lane < 8; lane++) begin
          narrow_word[8*lane+:8] = reduce_convert_pkg::narrow_8(data_type, wide[32*lane+:32]);
        end
      end
      default: ;
    endcase
  endfunction

  always_comb begin
    data_o = (8 * Bytes)'(0);
    for (int word = 0; word < Bytes / 8; word++) begin
      if (13'(8 * word) < bytes_i) begin
        data_o[64*word+:64] = narrow_word(data_type_i, wide_i[256*word+:256]) &
                              ~({64{1'b1}} << {bytes_i - 13'(8 * word), 3'd0});
      end
    end
  end

endmodule
