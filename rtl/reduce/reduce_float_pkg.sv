// Sum, minimum and maximum in an IEEE 754 format of up to 64 bits, held in the low bits of a word.
// Every caller passes constant field widths, so synthesis keeps only the bits that a format has.
package reduce_float_pkg;

  function automatic logic [63:0] ones(input logic [5:0] count);
    ones = (64'd1 << count) - 64'd1;
  endfunction

  function automatic logic [63:0] infinity(input logic [5:0] exp_bits, input logic [5:0] frac_bits);
    infinity = ones(exp_bits) << frac_bits;
  endfunction

  function automatic logic [63:0] quiet_nan(input logic [5:0] exp_bits,
                                            input logic [5:0] frac_bits);
    quiet_nan = ones(exp_bits + 6'd1) << (frac_bits - 6'd1);
  endfunction

  function automatic logic is_nan(input logic [63:0] value, input logic [5:0] exp_bits,
                                  input logic [5:0] frac_bits);
    is_nan = (value & ones(exp_bits + frac_bits)) > infinity(exp_bits, frac_bits);
  endfunction

  // The magnitude of a sum or difference of finite magnitudes, for major >= minor.
  function automatic logic [63:0] add_magnitudes(
      input logic [63:0] major, input logic [63:0] minor, input logic subtract,
      input logic [5:0] exp_bits, input logic [5:0] frac_bits);
    logic [10:0] major_exp, minor_exp, distance, exponent;
    logic [63:0] major_sig, minor_sig, aligned, sum, rounded;
    logic [5:0] shift, sum_bits, step;
    logic has_room, round_up;

    // A subnormal has no hidden bit, and the exponent of the least normal number.
    major_exp = 11'(major >> frac_bits);
    minor_exp = 11'(minor >> frac_bits);
    major_sig = (major & ones(frac_bits)) | (64'(major_exp != 0) << frac_bits);
    minor_sig = (minor & ones(frac_bits)) | (64'(minor_exp != 0) << frac_bits);
    major_exp = major_exp | 11'(major_exp == 0);
    minor_exp = minor_exp | 11'(minor_exp == 0);

    // The sum has a carry bit above the significand, and guard, round and sticky bits below it.
    sum_bits = frac_bits + 6'd5;
    distance = major_exp - minor_exp;
    shift = distance > 11'd63 ? 6'd63 : distance[5:0];
    aligned = ((minor_sig << 3) >> shift) | 64'(((minor_sig << 3) & ones(shift)) != 0);
    sum = ((major_sig << 3) + (aligned ^ {64{subtract}}) + 64'(subtract)) & ones(sum_bits);

    // Bring the leading one to the top, unless the exponent runs out first.
    exponent = major_exp;
    for (int level = 5; level >= 0; level--) begin
      step = 6'd1 << level;
      has_room = step < sum_bits && (sum >> (sum_bits - step)) == 0 && exponent >= 11'(step);
      sum = has_room ? (sum << step) & ones(sum_bits) : sum;
      exponent = has_room ? exponent - 11'(step) : exponent;
    end

    // The hidden bit, and any carry out of the rounding, add into the exponent field.
    round_up = sum[3] && (sum[4] || sum[2:0] != 0);
    rounded = (64'(exponent) << frac_bits) + (sum >> 4) + 64'(round_up);
    rounded = rounded > infinity(exp_bits, frac_bits) ? infinity(exp_bits, frac_bits) : rounded;
    add_magnitudes = sum == 0 ? 64'd0 : rounded & ones(exp_bits + frac_bits);
  endfunction

  function automatic logic [63:0] combine(input logic [2:0] op, input logic [63:0] a,
                                          input logic [63:0] b, input logic [5:0] exp_bits,
                                          input logic [5:0] frac_bits);
    logic [63:0] magnitude_mask, major, minor, magnitude;
    logic [5:0] sign;
    logic swap, opposite, negative;

    // One comparison serves all three operations.
    sign = exp_bits + frac_bits;
    magnitude_mask = ones(sign);
    swap = (a & magnitude_mask) < (b & magnitude_mask);
    major = swap ? b : a;
    minor = swap ? a : b;
    opposite = a[sign] ^ b[sign];

    if (is_nan(major, exp_bits, frac_bits)) begin
      combine = quiet_nan(exp_bits, frac_bits);
    end else if (op != reduce_pkg::OpSum) begin
      combine = major[sign] == (op == reduce_pkg::OpMin) ? major : minor;
    end else if ((major & magnitude_mask) == infinity(exp_bits, frac_bits)) begin
      combine = (a ^ b) == (64'd1 << sign) ? quiet_nan(exp_bits, frac_bits) : major;
    end else begin
      magnitude = add_magnitudes(major & magnitude_mask, minor & magnitude_mask, opposite,
                                 exp_bits, frac_bits);
      negative = major[sign] & !(opposite & (magnitude == 0));
      combine = magnitude | (64'(negative) << sign);
    end
  endfunction

  function automatic logic [31:0] combine_fp32(input logic [2:0] op, input logic [31:0] a,
                                               input logic [31:0] b);
    combine_fp32 = 32'(combine(op, 64'(a), 64'(b), 6'd8, 6'd23));
  endfunction

  function automatic logic [63:0] combine_fp64(input logic [2:0] op, input logic [63:0] a,
                                               input logic [63:0] b);
    combine_fp64 = combine(op, a, b, 6'd11, 6'd52);
  endfunction

endpackage
