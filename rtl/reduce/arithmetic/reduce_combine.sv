// Combines some bytes of a child's beat with the partial result of the children before it, in
// Cycles cycles, of which the first begins at a register outside.
//
// For each 64-bit word there are four FP32 lanes, which FP32, FP16, BF16 and the first four FP8
// values share; four fixed-point lanes for the other FP8 values; an FP64 lane; and an integer lane.
// With Fp32Partials, all eight are FP32 lanes, and hold true FP32.
module reduce_combine #(
  parameter int unsigned Bytes        = 8,
  parameter int unsigned Cycles       = 4,
  parameter logic [13:0] Types        = reduce_pkg::AllTypes,
  parameter int unsigned MaxChildren  = 8,
  parameter logic        Fp32Partials = 1'b0,
  localparam int unsigned PartialBits =
      Bytes / 8 * reduce_pkg::partial_bits(MaxChildren, Fp32Partials)
) (
  input  logic                   clk_i,
  input  logic [Cycles-1:0]      load_i,   // of the register before each cycle
  input  logic                   first_i,  // there is no partial result yet
  input  logic [3:0]             data_type_i,
  input  logic [2:0]             op_i,
  input  logic [12:0]            bytes_i,  // the lanes beyond these are idle
  input  logic [8*Bytes-1:0]     operand_i,
  input  logic [PartialBits-1:0] partial_i,
  output logic [PartialBits-1:0] partial_o,
  output logic [2:0]             flags_o
);

  localparam int unsigned Words = Bytes / 8;
  localparam int unsigned Lanes = Fp32Partials ? 8 : 4;
  localparam int unsigned FloatBits = Words * Lanes * 32;  // the fixed-point sums lie above these

  logic is_sum, is_max, is_fp64, is_integer, is_small_float;

  assign is_sum = op_i == reduce_pkg::OpSum;
  assign is_max = op_i == reduce_pkg::OpMax;
  assign is_fp64 = Types[reduce_pkg::Fp64] && data_type_i == reduce_pkg::Fp64;
  assign is_integer = reduce_pkg::is_among(data_type_i, Types & reduce_pkg::IntegerTypes);
  assign is_small_float = reduce_pkg::is_among(data_type_i, Types & reduce_pkg::SmallFloatTypes);

  // A bit for each element of a word, of which the first is also that of the word.
  logic [7:0] elements;
  logic [Words-1:0] words_used;
  logic [Words*Lanes-1:0] floats_used;
  // verilator lint_off UNUSEDSIGNAL
  logic [Words*4-1:0] upper_used;
  // verilator lint_on UNUSEDSIGNAL

  always_comb begin
    {elements, words_used, floats_used, upper_used} = '0;
    if (bytes_i != 0) begin
      for (int word = 0; word < Words; word++) begin
        elements = ~(8'hff << (4'(reduce_pkg::bytes_in_slice(bytes_i, 13'(word), 13'd8)) >>
                               reduce_pkg::log2_size(data_type_i)));
        words_used[word] = elements[0];
        floats_used[Lanes*word+:Lanes] = is_small_float ? elements[Lanes-1:0] : '0;
        upper_used[4*word+:4] = elements[7:4];
      end
    end
  end

  logic [FloatBits-1:0] operands, floats;
  logic [2:0] float_flags, fp64_flags, fixed_flags;

  reduce_widen #(
    .Words       (Words),
    .Lanes       (Lanes),
    .Types       (Types),
    .Fp32Partials(Fp32Partials)
  ) u_widen (
    .valid_i(|floats_used),
    .data_type_i,
    .data_i (operand_i),
    .wide_o (operands)
  );

  // verilator lint_off PINCONNECTEMPTY
  reduce_float_lanes #(.Lanes(Words * Lanes), .Bits(32), .Cycles(Cycles)) u_fp32 (
    .clk_i,
    .load_i,
    .used_i  (floats_used),
    .first_i,
    .sum_i   (is_sum),
    .max_i   (is_max),
    .a_i     (partial_i[FloatBits-1:0]),
    .b_i     (operands),
    .used_o  (),
    .result_o(floats),
    .flags_o (float_flags)
  );
  // verilator lint_on PINCONNECTEMPTY

  // FP64 and the integers take the lowest 64 bits of each word's float lanes.
  logic [Words-1:0] fp64_done, integers_done;
  logic [Words*64-1:0] words, fp64s, integers;

  always_comb begin
    for (int word = 0; word < Words; word++) words[64*word+:64] = partial_i[32*Lanes*word+:64];
  end

  reduce_float_lanes #(.Lanes(Words), .Bits(64), .Cycles(Cycles)) u_fp64 (
    .clk_i,
    .load_i,
    .used_i  (is_fp64 ? words_used : '0),
    .first_i,
    .sum_i   (is_sum),
    .max_i   (is_max),
    .a_i     (words),
    .b_i     (operand_i),
    .used_o  (fp64_done),
    .result_o(fp64s),
    .flags_o (fp64_flags)
  );

  reduce_integer_lanes #(.Lanes(Words), .Cycles(Cycles)) u_integer (
    .clk_i,
    .load_i,
    .used_i  (is_integer ? words_used : '0),
    .first_i,
    .data_type_i,
    .op_i,
    .a_i     (words),
    .b_i     (operand_i),
    .used_o  (integers_done),
    .result_o(integers)
  );

  logic [FloatBits-1:0] merged;

  always_comb begin
    merged = floats;
    for (int word = 0; word < Words; word++) begin
      if (integers_done[word]) merged[32*Lanes*word+:64] = integers[64*word+:64];
      if (fp64_done[word]) merged[32*Lanes*word+:64] = fp64s[64*word+:64];
    end
  end

  assign flags_o = float_flags | fp64_flags | fixed_flags;

  if (Fp32Partials) begin : gen_floats_only
    assign partial_o = merged;
    assign fixed_flags = '0;
  end else begin : gen_fixed
    logic is_fp8;
    logic [Words*32-1:0] upper_halves;
    logic [PartialBits-FloatBits-1:0] sums;

    assign is_fp8 = reduce_pkg::is_among(data_type_i, Types & reduce_pkg::Fp8Types);
    assign partial_o = {sums, merged};

    always_comb begin
      for (int word = 0; word < Words; word++) begin
        upper_halves[32*word+:32] = operand_i[64*word+32+:32];
      end
    end

    reduce_fixed_lanes #(
      .Lanes  (Words * 4),
      .SumBits(reduce_pkg::fixed_sum_bits(MaxChildren)),
      .Cycles (Cycles)
    ) u_fixed (
      .clk_i,
      .load_i,
      .used_i   (is_fp8 ? upper_used : '0),
      .first_i,
      .sum_i    (is_sum),
      .max_i    (is_max),
      .e4m3_i   (data_type_i == reduce_pkg::Fp8E4M3),
      .partial_i(partial_i[PartialBits-1:FloatBits]),
      .operand_i(upper_halves),
      .partial_o(sums),
      .flags_o  (fixed_flags)
    );
  end

endmodule
