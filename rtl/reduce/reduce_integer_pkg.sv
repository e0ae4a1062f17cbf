// Integer operations on a 64-bit word of one, two, four or eight elements. All sizes share one
// adder and one subtractor, whose carries stop at the top bit of each element.
package reduce_integer_pkg;

  function automatic logic [63:0] top_bits(input logic [1:0] log2_size);
    case (log2_size)
      2'd0:    top_bits = {8{8'h80}};
      2'd1:    top_bits = {4{16'h8000}};
      2'd2:    top_bits = {2{32'h8000_0000}};
      default: top_bits = 64'h8000_0000_0000_0000;
    endcase
  endfunction

  // All ones in each element where a >= b.
  function automatic logic [63:0] at_least(input logic [63:0] a, input logic [63:0] b,
                                           input logic [1:0] log2_size, input logic is_signed);
    logic [63:0] tops, by_low_bits, verdicts;
    logic [2:0] top_byte;

    tops = top_bits(log2_size);
    by_low_bits = (a | tops) - (b & ~tops);
    verdicts = ((a ^ b) & (is_signed ? b : a)) | (~(a ^ b) & by_low_bits);
    for (int index = 0; index < 8; index++) begin
      top_byte = 3'(index) | ~(3'b111 << log2_size);
      at_least[8*index+:8] = {8{verdicts[{top_byte, 3'd7}]}};
    end
  endfunction

  function automatic logic [63:0] combine_integers(input logic [3:0] data_type,
                                                   input logic [2:0] op, input logic [63:0] a,
                                                   input logic [63:0] b);
    logic [63:0] tops, take_a;
    logic [1:0] size;

    size = reduce_pkg::log2_size(data_type);
    tops = top_bits(size);
    take_a = at_least(a, b, size, reduce_pkg::is_signed(data_type)) ^ {64{op == reduce_pkg::OpMin}};
    case (op)
      reduce_pkg::OpSum: combine_integers = ((a & ~tops) + (b & ~tops)) ^ ((a ^ b) & tops);
      reduce_pkg::OpAnd: combine_integers = a & b;
      reduce_pkg::OpOr:  combine_integers = a | b;
      reduce_pkg::OpXor: combine_integers = a ^ b;
      default:           combine_integers = (a & take_a) | (b & ~take_a);
    endcase
  endfunction

endpackage
