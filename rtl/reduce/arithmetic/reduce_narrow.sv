// Rounds some bytes of a partial result back into a beat, and makes every NaN the quiet one. It has
// two registers, and the rounding follows the second.
module reduce_narrow #(
  parameter int unsigned Bytes        = 8,
  parameter logic [13:0] Types        = reduce_pkg::AllTypes,
  parameter int unsigned MaxChildren  = 8,
  parameter logic        Fp32Partials = 1'b0,
  localparam int unsigned PartialBits =
      Bytes / 8 * reduce_pkg::partial_bits(MaxChildren, Fp32Partials)
) (
  input  logic                   clk_i,
  input  logic [1:0]             load_i,   // of each register
  input  logic [3:0]             data_type_i,
  // verilator lint_off UNUSEDSIGNAL
  input  logic [2:0]             op_i,
  // verilator lint_on UNUSEDSIGNAL
  input  logic [12:0]            bytes_i,  // the rest of data_o is zero
  input  logic [PartialBits-1:0] partial_i,
  output logic [8*Bytes-1:0]     data_o,
  output logic [1:0]             flags_o   // inexact, overflow
);

  localparam int unsigned Words = Bytes / 8;
  localparam int unsigned FloatBits = Words * (Fp32Partials ? 256 : 128);
  localparam int unsigned CountBits = $clog2(Bytes + 1);

  logic [3:0] held_type_q, type_q;
  logic [CountBits-1:0] held_bytes_q, bytes_q;
  logic [FloatBits-1:0] held_q;
  logic [Words*256-1:0] wide_d, wide_q;  // eight accumulators for each word

  always_ff @(posedge clk_i) begin
    if (load_i[0]) {held_type_q, held_bytes_q} <= {data_type_i, CountBits'(bytes_i)};
    if (load_i[0] && bytes_i != 0) held_q <= partial_i[FloatBits-1:0];
    if (load_i[1]) {type_q, bytes_q} <= {held_type_q, held_bytes_q};
    if (load_i[1] && held_bytes_q != 0) wide_q <= wide_d;
  end

  if (Fp32Partials) begin : gen_rebias
    always_comb begin
      for (int lane = 0; lane < Words * 8; lane++) begin
        wide_d[32*lane+:32] = reduce_convert_pkg::from_fp32(
            held_q[32*lane+:32], reduce_convert_pkg::bias_below_fp32(held_type_q));
      end
    end
  end else begin : gen_fixed
    logic is_fp8;
    logic [Words*128-1:0] upper;

    assign is_fp8 = reduce_pkg::is_among(data_type_i, Types & reduce_pkg::Fp8Types);

    reduce_fixed_to_float #(
      .Lanes  (Words * 4),
      .SumBits(reduce_pkg::fixed_sum_bits(MaxChildren))
    ) u_to_float (
      .clk_i,
      .load_i   (load_i[0]),
      .used_i   (is_fp8),
      .sum_i    (op_i == reduce_pkg::OpSum),
      .e4m3_i   (data_type_i == reduce_pkg::Fp8E4M3),
      .partial_i(partial_i[PartialBits-1:FloatBits]),
      .wide_o   (upper)
    );

    always_comb begin
      for (int word = 0; word < Words; word++) begin
        wide_d[256*word+:256] = {upper[128*word+:128], held_q[128*word+:128]};
      end
    end
  end

  function automatic logic is(input logic [3:0] data_type);
    is = Types[data_type] && type_q == data_type;
  endfunction

  // Gives the flags inexact and overflow, and then the word. `used` has a bit for each byte.
  function automatic logic [65:0] narrow_word(input logic [255:0] wide, input logic [7:0] used);
    logic [63:0] word;
    logic [17:0] one;
    logic [7:0] inexact, overflow;  // at each element's first byte

    {inexact, overflow} = '0;
    word = wide[63:0];
    if (is(reduce_pkg::Fp64)) begin
      word = reduce_convert_pkg::canonical(word, 64'h7ff << 52);
    end else if (is(reduce_pkg::Fp32)) begin
      word = {32'(reduce_convert_pkg::canonical(64'(wide[63:32]), 64'hff << 23)),
              32'(reduce_convert_pkg::canonical(64'(wide[31:0]), 64'hff << 23))};
    end else if (is(reduce_pkg::Fp16) || is(reduce_pkg::Bf16)) begin
      for (int lane = 0; lane < 4; lane++) begin
        if (is(reduce_pkg::Fp16)) begin
          one = reduce_convert_pkg::narrow(wide[32*lane+:32], 15, 10, 16'h7bff, 16'h7c00, 16'h7e00);
        end else begin
          one = reduce_convert_pkg::narrow(wide[32*lane+:32], 15, 7, 16'h7f7f, 16'h7f80, 16'h7fc0);
        end
        {inexact[2*lane], overflow[2*lane], word[16*lane+:16]} = one;
      end
    end else if (is(reduce_pkg::Fp8E4M3) || is(reduce_pkg::Fp8E5M2)) begin
      for (int lane = 0; lane < 8; lane++) begin
        if (is(reduce_pkg::Fp8E4M3)) begin
          one = reduce_convert_pkg::narrow(wide[32*lane+:32], 7, 3, 16'h7e, 16'h7e, 16'h7f);
        end else begin
          one = reduce_convert_pkg::narrow(wide[32*lane+:32], 7, 2, 16'h7b, 16'h7b, 16'h7e);
        end
        {inexact[lane], overflow[lane], word[8*lane+:8]} = {one[17:16], one[7:0]};
      end
    end
    for (int index = 0; index < 8; index++) word[8*index+:8] = word[8*index+:8] & {8{used[index]}};
    narrow_word = {|(inexact & used), |(overflow & used), word};
  endfunction

  logic [Bytes-1:0] bytes_used;
  logic [65:0] narrowed;

  assign bytes_used = ~({Bytes{1'b1}} << bytes_q);

  always_comb begin
    flags_o = '0;
    for (int word = 0; word < Words; word++) begin
      narrowed = narrow_word(wide_q[256*word+:256], bytes_used[8*word+:8]);
      data_o[64*word+:64] = narrowed[63:0];
      flags_o = flags_o | narrowed[65:64];
    end
  end

endmodule
