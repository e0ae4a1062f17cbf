// Sum, minimum and maximum of FP8 values, in a pipeline of any number of cycles.
//
// FP8's range is so small that a sum fits a fixed-point word. Rounding that word to 24 significant
// bits gives FP32's answer with no shifter but the operand's, in half the cells of a float lane.
//
// From the top, a partial result has: whether any operand was not -0; minus and plus infinity,
// which together mean NaN; a carry that the rounding still owes; and the sum. The code of a minimum
// or a maximum takes the sum's lowest bits. The first child's partial result must be zero.
// verilator lint_off WIDTHCONCAT
// verilator lint_off UNUSEDSIGNAL
module reduce_fixed_lanes #(
  parameter int unsigned Lanes   = 1,
  parameter int unsigned SumBits = 37,
  parameter int unsigned Cycles  = 4
) (
  input  logic                         clk_i,
  input  logic [Cycles-1:0]            load_i,  // as in reduce_float_lanes
  input  logic [Lanes-1:0]             used_i,
  input  logic                         first_i,
  input  logic                         sum_i,
  input  logic                         max_i,
  input  logic                         e4m3_i,
  input  logic [Lanes*(SumBits+4)-1:0] partial_i,
  input  logic [Lanes*8-1:0]           operand_i,
  output logic [Lanes*(SumBits+4)-1:0] partial_o,
  output logic [2:0]                   flags_o
);

  localparam int unsigned Bits = SumBits + 4;
  localparam int unsigned ExcessBits = SumBits - 25;

  // As in reduce_float_lanes. The time after the last step is the exit's, to take the magnitude.
  localparam int unsigned Decode = 12;
  localparam int unsigned Shift = 30;
  localparam int unsigned Add = 52;
  localparam int unsigned Mask = 70;
  localparam int unsigned Round = 84;
  localparam int unsigned Total = 120;
  localparam int unsigned Period = (Total + Cycles - 1) / Cycles;

  localparam int unsigned StateBits = SumBits + 19 + Bits;

  function automatic logic [StateBits-1:0] steps(input int unsigned cycle,
                                                 input logic [StateBits-1:0] state);
    logic [SumBits-1:0] value, addend;
    logic [ExcessBits-1:0] dropped, half;
    logic [7:0] code;
    logic [4:0] exponent;
    logic [3:0] significand;
    logic first, max, sum, e4m3, inexact, invalid, nonzero, minus, plus, carry;
    logic nan, infinite, below;

    {addend, exponent, first, max, sum, e4m3, code, inexact, invalid, nonzero, minus, plus, carry,
     value} = state;

    // The addend is doubled here and halved after the shift, as a subnormal's exponent is one low.
    if (Decode / Period == cycle) begin
      nan = &code[6:2] && (e4m3 ? &code[1:0] : |code[1:0]);
      infinite = sum && !e4m3 && code[6:0] == 7'h7c;
      invalid = infinite && minus != plus && code[7] == plus;
      minus = minus || nan || (infinite && code[7]);
      plus = plus || nan || (infinite && !code[7]);
      nonzero = nonzero || code != 8'h80;

      {exponent, significand} = e4m3 ? {1'b0, code[6:0], 1'b0} : {code[6:0], 2'b00};
      significand = exponent == 0 ? significand : {1'b1, significand[3:1]};
      addend = code[7] ? -(SumBits'(significand)) : SumBits'(significand);

      below = value[7] != code[7] ? value[7] : (value[6:0] < code[6:0]) ^ value[7];
      code = first || below == max ? code : value[7:0];
    end

    if (Shift / Period == cycle) begin
      addend = SumBits'({{(SumBits - 4) {addend[4]}}, addend[4:0]} << exponent >> 1);
    end

    if (Add / Period == cycle) value = value + addend + SumBits'(carry);

    // Each bit that the magnitude has beyond 24 costs one at the bottom.
    if (Mask / Period == cycle) begin
      dropped = value[SumBits-2:24] ^ {ExcessBits{value[SumBits-1]}};
      for (int span = 1; span < ExcessBits; span *= 2) dropped = dropped | dropped >> span;
      addend = SumBits'(dropped);
    end

    // To round up, the dropped bits become ones, and the next adder takes a carry.
    if (Round / Period == cycle) begin
      dropped = addend[ExcessBits-1:0];
      half = dropped & ~(dropped >> 1);
      inexact = sum && !minus && !plus && |(value[ExcessBits-1:0] & dropped);
      carry = |(value[ExcessBits-1:0] & half) &&
              |(value[ExcessBits-1:0] & dropped >> 1 | value[ExcessBits:1] & half);
      value = carry ? value | SumBits'(dropped) : value & ~(SumBits'(dropped));
      if (!sum) {carry, value} = {2'b00, value[SumBits-2:8], code};
    end

    steps = {addend, exponent, first, max, sum, e4m3, code, inexact, invalid, nonzero, minus, plus,
             carry, value};
  endfunction

  function automatic logic [Lanes*StateBits-1:0] step_lanes(
      input int unsigned cycle, input logic [Lanes*StateBits-1:0] states);
    // The C++ of a select reads one word past it.
    logic [Lanes*StateBits+31:0] padded;
    padded = {32'd0, states};
    for (int lane = 0; lane < Lanes; lane++) begin
      step_lanes[lane*StateBits+:StateBits] = steps(cycle, padded[lane*StateBits+:StateBits]);
    end
  endfunction

  // What each cycle starts from.
  for (genvar cycle = 0; cycle < Cycles; cycle++) begin : gen_cycle
    logic [Lanes-1:0] used;
    logic [Lanes*StateBits-1:0] held;

    if (cycle == 0) begin : gen_first
      assign used = used_i;

      always_comb begin
        held = 'x;
        if (|used) begin
          for (int lane = 0; lane < Lanes; lane++) begin
            held[lane*StateBits+:StateBits] =
                StateBits'({first_i, max_i, sum_i, e4m3_i, operand_i[lane*8+:8], 2'b00,
                            partial_i[lane*Bits+:Bits]});
          end
        end
      end
    end else begin : gen_register
      always_ff @(posedge clk_i) begin
        if (load_i[cycle]) used <= gen_cycle[cycle-1].used;
        if (load_i[cycle] && |gen_cycle[cycle-1].used) begin
          held <= step_lanes(cycle - 1, gen_cycle[cycle-1].held);
        end
      end
    end
  end

  logic [Lanes-1:0] done;
  logic [StateBits-1:0] one;
  logic [1:0] flags;  // inexact, invalid

  assign done = gen_cycle[Cycles-1].used;
  assign flags_o = {flags[1], 1'b0, flags[0]};

  always_comb begin
    one = 'x;
    partial_o = 'x;
    flags = '0;
    if (|done) begin
      for (int lane = 0; lane < Lanes; lane++) begin
        one = steps(Cycles - 1, gen_cycle[Cycles-1].held[lane*StateBits+:StateBits]);
        partial_o[lane*Bits+:Bits] = one[Bits-1:0];
        flags = flags | {2{done[lane]}} & one[Bits+:2];
      end
    end
  end

endmodule
// verilator lint_on UNUSEDSIGNAL
// verilator lint_on WIDTHCONCAT
