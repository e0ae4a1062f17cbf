// An extended Hamming code: eight check bits correct any one error in 72 bits, and detect any two.
//
// An error in data bit n gives the syndrome 64 + n, so that correcting it takes only a decoder.
// Bit 0 gives 63 instead, because 64 is a check bit's own.
package reduce_secded_pkg;

  // Folding the word in half again and again shares the exclusive-ors between the check bits.
  function automatic logic [7:0] check_bits(input logic [63:0] word);
    logic [63:0] rest;
    logic [5:0] index;

    rest = word;
    for (int level = 5; level >= 0; level--) begin
      index[level] = ^(rest >> (1 << level)) ^ word[0];
      rest = (rest ^ rest >> (1 << level)) & ~({64{1'b1}} << (1 << level));
    end
    check_bits = {^index ^ word[0], rest[0] ^ word[0], index};
  endfunction

  // Gives whether there were two errors, whether there was one, and then the corrected word.
  function automatic logic [65:0] decode(input logic [63:0] word, input logic [7:0] check);
    logic [6:0] syndrome;
    logic [63:0] wrong;
    logic odd;

    syndrome = 7'(check_bits(word) ^ check);
    odd = ^word ^ ^check;
    wrong = (64'(syndrome[6]) << syndrome[5:0]) & ~64'd1 | 64'(syndrome == 7'd63);
    decode = {!odd && syndrome != 0, odd, word ^ wrong};
  endfunction

endpackage
