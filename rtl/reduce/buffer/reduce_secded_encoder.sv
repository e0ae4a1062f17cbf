// The check bits of some 64-bit words. Combinational.
//
// It zeroes the bytes that are not in use, whose unknown values would make the check bits unknown.
module reduce_secded_encoder #(
  parameter int unsigned Words = 1,
  localparam int unsigned CountBits = $clog2(8 * Words + 1)
) (
  input  logic                 valid_i,
  input  logic [CountBits-1:0] bytes_i,
  input  logic [64*Words-1:0]  data_i,
  output logic [64*Words-1:0]  data_o,
  output logic [8*Words-1:0]   check_o
);

  function automatic logic [63:0] first_bytes(input logic [63:0] word, input logic [3:0] count);
    first_bytes = word & ~({64{1'b1}} << {count, 3'd0});
  endfunction

  always_comb begin
    // verilator lint_off WIDTHCONCAT
    data_o = 'x;
    // verilator lint_on WIDTHCONCAT
    check_o = 'x;
    if (valid_i) begin
      for (int word = 0; word < Words; word++) begin
        data_o[64*word+:64] = first_bytes(
            data_i[64*word+:64], 4'(reduce_pkg::bytes_in_slice(13'(bytes_i), 13'(word), 13'd8)));
        check_o[8*word+:8] = reduce_secded_pkg::check_bits(data_o[64*word+:64]);
      end
    end
  end

endmodule
