// Sum, minimum and maximum of IEEE 754 numbers, in a pipeline of any number of cycles.
//
// The lanes are loops rather than instances, so that a simulator has one copy to compile, and skips
// it while they are idle. Each cycle uses only some bits of a lane's state, and synthesis drops
// the rest.
// verilator lint_off WIDTHCONCAT
// verilator lint_off UNUSEDSIGNAL
module reduce_float_lanes #(
  parameter int unsigned Lanes  = 1,
  parameter int unsigned Bits   = 32,  // or 64
  parameter int unsigned Cycles = 4
) (
  input  logic                  clk_i,
  input  logic [Cycles-1:0]     load_i,   // of the register before each cycle; the first is outside
  input  logic [Lanes-1:0]      used_i,
  input  logic                  first_i,  // the result is b_i
  input  logic                  sum_i,
  input  logic                  max_i,
  input  logic [Lanes*Bits-1:0] a_i,
  input  logic [Lanes*Bits-1:0] b_i,
  output logic [Lanes-1:0]      used_o,
  output logic [Lanes*Bits-1:0] result_o,
  output logic [2:0]            flags_o   // of any lane in use
);

  localparam int unsigned ExpBits = Bits == 32 ? 8 : 11;
  localparam int unsigned FracBits = Bits - 1 - ExpBits;

  // A carry bit above the significand, and guard, round and sticky bits below it.
  localparam int unsigned SumBits = FracBits + 5;
  localparam int unsigned Levels = $clog2(SumBits);

  // The middle of each step, and the end of the last, in FO4 from the start. Each cycle takes an
  // equal share of that time, and so of the steps. A shifter is a step for each of its levels.
  localparam int unsigned Level = 3;
  localparam int unsigned Compare = Bits == 32 ? 16 : 10;
  localparam int unsigned Swap = Compare + 12;
  localparam int unsigned Align = Swap + 6;
  localparam int unsigned Add = Align + Levels * Level + 8;
  localparam int unsigned Count = Add + 14;
  localparam int unsigned Limit = Count + 10;
  localparam int unsigned Normalise = Limit + 6;
  localparam int unsigned Round = Normalise + Levels * Level + 6;
  localparam int unsigned Total = Round + 16;
  localparam int unsigned Period = (Total + Cycles - 1) / Cycles;

  // A lane's state is three words: the two numbers; and an exponent, a shift and these bits.
  localparam int unsigned Invalid = 0, Overflow = 1, Inexact = 2, Sum = 3, Max = 4, First = 5;
  localparam int unsigned Nan = 6, Special = 7, Subtract = 8, Negative = 9, Swapped = 10;
  localparam int unsigned NormalA = 11, NormalB = 12;
  localparam int unsigned Plane = Lanes * Bits;  // one word of the state of every lane

  function automatic logic [ExpBits-1:0] exponent_of(input logic [Bits-1:0] value);
    exponent_of = ExpBits'(value >> FracBits);
  endfunction

  function automatic logic is_nan(input logic [Bits-1:0] value);
    is_nan = &exponent_of(value) && FracBits'(value) != 0;
  endfunction

  // A tree, written a word at a time: after each level, bit n speaks for a group that starts at n.
  function automatic logic [Levels-1:0] leading_zeros(input logic [Bits-1:0] value);
    logic [Bits-1:0] any, upper, digit;

    leading_zeros = '0;
    for (int place = 0; place < Levels; place++) begin
      any = value;
      digit = 'x;
      for (int level = 0; level < Levels; level++) begin
        upper = any >> (1 << level);
        digit = level == place ? ~upper : (upper & digit >> (1 << level)) | (~upper & digit);
        any = any | upper;
      end
      leading_zeros = leading_zeros | Levels'(digit[0]) << place;
    end
  endfunction

  // Takes a lane's state through the steps of one cycle.
  function automatic logic [3*Bits-1:0] steps(input int unsigned cycle,
                                              input logic [Bits-1:0] a, b, rest);
    logic [Bits-1:0] major, minor;
    logic [ExpBits-1:0] exponent;
    logic [ExpBits:0] difference;
    logic [Levels-1:0] shift;
    logic [12:0] is;
    logic less, opposite, nan, round_up;

    {exponent, shift, is} = (ExpBits + Levels + 13)'(rest);

    if (Compare / Period == cycle) begin
      // Of equal magnitudes the positive one is the greater, so that they cancel to +0.
      less = {a[Bits-2:0], !a[Bits-1]} < {b[Bits-2:0], !b[Bits-1]};
      opposite = a[Bits-1] != b[Bits-1];
      is[Swapped] = is[First] || (is[Sum] ? less : ((less && !opposite) ^ a[Bits-1]) == is[Max]);
      is[Subtract] = is[Sum] && opposite;
      nan = !is[First] && (is_nan(a) || is_nan(b));
      is[Invalid] = is[Subtract] && &exponent_of(a) && &exponent_of(b) && !nan;
      is[Nan] = nan || is[Invalid];
      is[Special] = nan || (is[Sum] && (&exponent_of(a) || &exponent_of(b)));

      // A subnormal has no hidden bit, and the exponent of the least normal number.
      is[NormalA] = exponent_of(a) != 0;
      is[NormalB] = exponent_of(b) != 0;
      a = a | Bits'(!is[NormalA]) << FracBits;
      b = b | Bits'(!is[NormalB]) << FracBits;
      {is[Negative], exponent} = {1'b0, exponent_of(a)} - {1'b0, exponent_of(b)};
    end

    // A minimum or a maximum goes on as a sum, with the other operand shifted out of reach.
    if (Swap / Period == cycle) begin
      exponent = is[Negative] ? -exponent : exponent;
      shift = Levels'(exponent) | {Levels{!is[Sum] || exponent >> Levels != 0}};
      major = is[Swapped] ? b : a;
      minor = is[Swapped] ? a : b;
      is[Negative] = major[Bits-1];
      exponent = exponent_of(major);
      a = Bits'({is[Swapped] ? is[NormalB] : is[NormalA], FracBits'(major), 3'b000});
      b = Bits'({is[Swapped] ? is[NormalA] : is[NormalB], FracBits'(minor), 3'b000});
    end

    for (int level = 0; level < Levels; level++) begin
      if ((Align + level * Level) / Period == cycle) begin
        b = shift[level] ? b >> (1 << level) | Bits'(b << (Bits - (1 << level)) != 0) : b;
      end
    end

    if (Add / Period == cycle) begin
      a = Bits'(SumBits'(a + (b ^ {Bits{is[Subtract]}}) + Bits'(is[Subtract])));
    end

    // Only a sum needs the count. Saying so lets synthesis drop the first child's shifter.
    if (Count / Period == cycle) begin
      shift = is[Sum] ? leading_zeros(a << (Bits - SumBits)) : Levels'(1);
    end

    // The leading one goes to the top, unless the exponent runs out first.
    if (Limit / Period == cycle) begin
      is[Overflow] = a[SumBits-1] && &exponent[ExpBits-1:1];
      difference = {1'b0, exponent} - (ExpBits + 1)'(shift);
      shift = difference[ExpBits] ? Levels'(exponent) : shift;
      exponent = difference[ExpBits-1:0];
    end

    for (int level = 0; level < Levels; level++) begin
      if ((Normalise + level * Level) / Period == cycle) begin
        a = shift[level] ? Bits'(SumBits'(a << (1 << level))) : a;
      end
    end

    // The hidden bit, and any carry out of the rounding, add into the exponent.
    if (Round / Period == cycle) begin
      round_up = a[3] && (a[4] || a[2:0] != 0);
      is[Inexact] = is[Sum] && !is[Special] && (a[3:0] != 0 || is[Overflow]);
      exponent = a[SumBits-1] ? exponent : '0;
      a = (Bits'(exponent) << FracBits) + (a >> 4) + Bits'(round_up);
      a = is[Special] || is[Overflow] ? Bits'({{ExpBits{1'b1}}, is[Nan]}) << (FracBits - 1) : a;
      is[Overflow] = is[Sum] && !is[Special] && &exponent_of(a);
      a = {is[Negative] && !is[Nan], a[Bits-2:0]};
    end

    steps = {Bits'({exponent, shift, is}), b, a};
  endfunction

  // Each cycle but the last ends in a register, which keeps still while no lane is in use. That is
  // where synthesis puts a clock gate.
  for (genvar cycle = 0; cycle < Cycles; cycle++) begin : gen_cycle
    logic [Lanes-1:0] used_in, used;
    logic [Plane-1:0] a_in, b_in, rest_in, a_out, b_out, rest_out;

    if (cycle == 0) begin : gen_first
      assign used_in = used_i;
      assign a_in = a_i;
      assign b_in = b_i;
      assign rest_in = {Lanes{Bits'({first_i, max_i, sum_i && !first_i, 3'b000})}};
    end else begin : gen_later
      assign used_in = gen_cycle[cycle-1].used;
      assign a_in = gen_cycle[cycle-1].a_out;
      assign b_in = gen_cycle[cycle-1].b_out;
      assign rest_in = gen_cycle[cycle-1].rest_out;
    end

    // Out of line and through arrays, this becomes a C++ loop that a compiler can vectorise.
    task automatic step_lanes(input logic [Plane-1:0] a, b, rest,
                              output logic [Plane-1:0] next_a, next_b, next_rest);
`ifdef WEFT_WIDE_SLICES
      /* verilator no_inline_task */
`endif
      logic [3*Bits-1:0] one;
      (* mem2reg *) logic [Bits-1:0] each_a[Lanes], each_b[Lanes], each_rest[Lanes];

      for (int lane = 0; lane < Lanes; lane++) begin
        one = steps(cycle, a[lane*Bits+:Bits], b[lane*Bits+:Bits], rest[lane*Bits+:Bits]);
        {each_rest[lane], each_b[lane], each_a[lane]} = one;
      end
      for (int lane = 0; lane < Lanes; lane++) begin
        next_a[lane*Bits+:Bits] = each_a[lane];
        next_b[lane*Bits+:Bits] = each_b[lane];
        next_rest[lane*Bits+:Bits] = each_rest[lane];
      end
    endtask

    if (cycle + 1 < Cycles) begin : gen_register
      always_ff @(posedge clk_i) begin : step
        logic [Plane-1:0] a_next, b_next, rest_next;

        if (load_i[cycle+1]) used <= used_in;
        if (load_i[cycle+1] && |used_in) begin
          step_lanes(a_in, b_in, rest_in, a_next, b_next, rest_next);
          a_out <= a_next;
          b_out <= b_next;
          rest_out <= rest_next;
        end
      end
    end else begin : gen_last
      assign used = used_in;

      always_comb begin
        a_out = 'x;
        b_out = 'x;
        rest_out = 'x;
        flags_o = '0;
        if (|used) begin
          step_lanes(a_in, b_in, rest_in, a_out, b_out, rest_out);
          for (int lane = 0; lane < Lanes; lane++) begin
            flags_o = flags_o | {3{used[lane]}} & rest_out[lane*Bits+:3];
          end
        end
      end
    end
  end

  assign used_o = gen_cycle[Cycles-1].used;
  assign result_o = gen_cycle[Cycles-1].a_out;

endmodule
// verilator lint_on UNUSEDSIGNAL
// verilator lint_on WIDTHCONCAT
