// How the narrow floats enter a 32-bit accumulator, exactly, and leave it, rounded to nearest with
// ties to even.
//
// An accumulator has FP32's fields but keeps its type's own exponent bias, so neither way needs a
// shifter. Its sums are still FP32's, because those that become subnormal are exact in both.
package reduce_convert_pkg;

  function automatic logic [31:0] widen_fp16(input logic [15:0] value);
    widen_fp16 = {value[15], {3{&value[14:10]}}, value[14:0], 13'd0};
  endfunction

  function automatic logic [31:0] widen_fp8(input logic is_e4m3, input logic [7:0] value);
    if (is_e4m3) widen_fp8 = {value[7], {4{&value[6:0]}}, value[6:0], 20'd0};
    else widen_fp8 = widen_fp16({value, 8'd0});
  endfunction

  // FP32's exponent bias, less that of the type.
  function automatic logic [7:0] bias_below_fp32(input logic [3:0] data_type);
    case (data_type)
      reduce_pkg::Fp16, reduce_pkg::Fp8E5M2: bias_below_fp32 = 8'd112;
      reduce_pkg::Fp8E4M3:                   bias_below_fp32 = 8'd120;
      default:                               bias_below_fp32 = 8'd0;
    endcase
  endfunction

  // For an operand that has just been widened. Its subnormals are normal numbers in FP32.
  function automatic logic [31:0] to_fp32(input logic [31:0] value, input logic [7:0] bias);
    logic [23:0] significand;
    logic [7:0] exponent;

    significand = {value[30:23] != 0, value[22:0]};
    exponent = (value[30:23] | 8'(value[30:23] == 0)) + bias;
    for (int level = 3; level >= 0; level--) begin
      if ((significand >> (24 - (1 << level))) == 0) begin
        significand = significand << (1 << level);
        exponent = exponent - (8'd1 << level);
      end
    end
    if (bias == 0 || value[30:0] == 0 || &value[30:23]) to_fp32 = value;
    else to_fp32 = {value[31], exponent, significand[22:0]};
  endfunction

  // The last place is sticky, so that the result narrows as the FP32 would.
  function automatic logic [31:0] from_fp32(input logic [31:0] value, input logic [7:0] bias);
    logic [22:0] halved, kept;
    logic [7:0] deficit;

    halved = {value[30:23] != 0, value[22:1]};
    deficit = bias - value[30:23];
    kept = halved >> deficit;
    if (bias == 0 || &value[30:23]) from_fp32 = value;
    else if (value[30:23] > bias) from_fp32 = {value[31], value[30:23] - bias, value[22:0]};
    else from_fp32 = {value[31], 8'd0, kept | 23'(value[0] || (kept << deficit) != halved)};
  endfunction

  // Gives the flags inexact and overflow, and then the code. A format is given by constants:
  // its widths, its largest finite code, what a finite value above that becomes, and its NaN.
  function automatic logic [17:0] narrow(
      input logic [31:0] value, input logic [3:0] sign_bit, input logic [4:0] frac_bits,
      input logic [15:0] largest, input logic [15:0] overflow, input logic [15:0] nan);
    logic [17:0] kept;
    logic [22:0] dropped;
    logic [15:0] code;
    logic special, round_up, overflows;

    special = &value[30:23];
    kept = 18'(value[30:0] >> (5'd23 - frac_bits));
    dropped = value[22:0] << frac_bits;
    round_up = dropped[22] && (kept[0] || dropped[21:0] != 0);
    overflows = !special && {kept, round_up} > {18'(largest), 1'b0};
    code = overflows ? overflow : (16'(kept) + 16'(round_up)) & ~(16'hffff << sign_bit);

    // In a type without infinity, the code above the largest is the NaN.
    if (special) code = value[22:0] != 0 ? nan : largest + 16'd1;
    if (!special || (value[22:0] == 0 && largest + 16'd1 != nan)) begin
      code = code | 16'(value[31]) << sign_bit;
    end
    narrow = {overflows || (!special && dropped != 0), overflows, code};
  endfunction

  // With one child nothing is added, so a NaN may reach the exit as it was sent.
  function automatic logic [63:0] canonical(input logic [63:0] value, input logic [63:0] infinity);
    logic [63:0] fraction;

    fraction = value & ~infinity & (infinity - 64'd1);
    if ((value & infinity) == infinity && fraction != 0) canonical = infinity | infinity >> 1;
    else canonical = value;
  endfunction

endpackage
