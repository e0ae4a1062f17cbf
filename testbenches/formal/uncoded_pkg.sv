// Takes the place of the error correction in the proofs, which follow single bits.
package reduce_secded_pkg;

  function automatic logic [7:0] check_bits(input logic [63:0] word);
    check_bits = '0;
  endfunction

  function automatic logic [65:0] decode(input logic [63:0] word, input logic [7:0] check);
    decode = {2'b00, word};
  endfunction

endpackage

module reduce_secded_encoder #(
  parameter int unsigned Words = 1
) (
  input  logic                valid_i,
  input  logic [3:0]          bytes_i,
  input  logic [64*Words-1:0] data_i,
  output logic [64*Words-1:0] data_o,
  output logic [8*Words-1:0]  check_o
);

  assign data_o = data_i;
  assign check_o = '0;

endmodule
