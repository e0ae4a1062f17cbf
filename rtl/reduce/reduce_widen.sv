// Spreads a beat over the accumulators. Each 64-bit word of it owns 256 bits, filled from the
// bottom: with an FP32 for each element of a narrower float, or else with the word as it is.
// Combinational.
module reduce_widen #(
  parameter int unsigned Bytes = 8
) (
  input  logic [3:0]          data_type_i,
  input  logic [12:0]         bytes_i,      // words beyond these are idle
  input  logic [8*Bytes-1:0]  data_i,
  output logic [32*Bytes-1:0] wide_o
);

  always_comb begin
    wide_o = (32 * Bytes)'(0);
    for (int word = 0; word < Bytes / 8; word++) begin
      if (13'(8 * word) < bytes_i) begin
        case (data_type_i)
          reduce_pkg::Fp16, reduce_pkg::Bf16: begin
            for (int lane = 0; lane < 4; lane++) begin
              wide_o[256*word+32*lane+:32] =
                  reduce_convert_pkg::widen_16(data_type_i, data_i[64*word+16*lane+:16]);
            end
          end
          reduce_pkg::Fp8E4M3, reduce_pkg::Fp8E5M2: begin
            for (int lane = 0; lane < 8; lane++) begin
              wide_o[256*word+32*lane+:32] =
                  reduce_convert_pkg::widen_8(data_type_i, data_i[64*word+8*lane+:8]);
            end
          end
          default: wide_o[256*word+:64] = data_i[64*word+:64];
        endcase
      end
    end
  end

endmodule
