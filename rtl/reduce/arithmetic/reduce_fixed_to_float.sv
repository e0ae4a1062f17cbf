// Turns the partial results of reduce_fixed_lanes into accumulators that narrow to the same FP8. It
// takes the magnitude, registers it, and then normalises.
// verilator lint_off WIDTHCONCAT
module reduce_fixed_to_float #(
  parameter int unsigned Lanes   = 1,
  parameter int unsigned SumBits = 37
) (
  input  logic                         clk_i,
  input  logic                         load_i,
  input  logic                         used_i,
  input  logic                         sum_i,
  input  logic                         e4m3_i,
  input  logic [Lanes*(SumBits+4)-1:0] partial_i,
  output logic [Lanes*32-1:0]          wide_o
);

  localparam int unsigned Bits = SumBits + 4;
  localparam int unsigned MagnitudeBits = SumBits - 1;
  localparam int unsigned HeldBits = MagnitudeBits + 3;

  // Gives the two infinities, the sign and the magnitude. One increment also pays the carry.
  function automatic logic [HeldBits-1:0] unsigned_sum(input logic [Bits-1:0] partial);
    logic [MagnitudeBits-1:0] low;
    logic nonzero, minus, plus, carry, negative;

    {nonzero, minus, plus, carry, negative, low} = partial;
    low = (low ^ {MagnitudeBits{negative}}) + MagnitudeBits'(carry != negative);
    unsigned_sum = {minus, plus, negative || !nonzero, low};
  endfunction

  // Each level keeps only the bits that can still reach the top five, and a sticky bit.
  function automatic logic [31:0] normalised(input logic [HeldBits-1:0] held, input logic sum,
                                             input logic e4m3);
    logic [MagnitudeBits:0] window;
    logic [5:0] shift;
    logic minus, plus, negative, sticky;

    {minus, plus, negative} = held[HeldBits-1-:3];
    window = {held[MagnitudeBits-1:0], 1'b0};
    sticky = 1'b0;
    for (int level = 5; level >= 0; level--) begin
      shift[level] = window >> (4 + (1 << level)) != 0;
      sticky = sticky || (shift[level] && window << (MagnitudeBits + 1 - (1 << level)) != 0);
      window = (shift[level] ? window >> (1 << level) : window) & ~('1 << (4 + (1 << level)));
    end

    if (minus || plus) normalised = {minus, 8'hff, minus && plus, 22'd0};
    else if (!sum) normalised = reduce_convert_pkg::widen_fp8(e4m3, held[7:0]);
    else normalised = {negative, 8'(shift) + 8'(window[4]), window[3:0], 18'd0, sticky};
  endfunction

  logic used_q, sum_q, e4m3_q;
  logic [Lanes*HeldBits-1:0] held_q;

  always_ff @(posedge clk_i) begin
    if (load_i) used_q <= used_i;
    if (load_i && used_i) begin
      {sum_q, e4m3_q} <= {sum_i, e4m3_i};
      for (int lane = 0; lane < Lanes; lane++) begin
        held_q[lane*HeldBits+:HeldBits] <= unsigned_sum(partial_i[lane*Bits+:Bits]);
      end
    end
  end

  always_comb begin
    wide_o = 'x;
    if (used_q) begin
      for (int lane = 0; lane < Lanes; lane++) begin
        wide_o[32*lane+:32] = normalised(held_q[lane*HeldBits+:HeldBits], sum_q, e4m3_q);
      end
    end
  end

endmodule
// verilator lint_on WIDTHCONCAT
