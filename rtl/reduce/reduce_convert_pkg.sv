// How each floating-point type enters an accumulator, exactly, and leaves it, rounded to nearest
// with ties to even. A format is given by constants: its field widths and its special codes.
package reduce_convert_pkg;

  // For a type with fewer exponent bits than FP32. Codes above `largest` are infinite or NaN.
  function automatic logic [31:0] widen(input logic [15:0] value, input logic [3:0] exp_bits,
                                        input logic [3:0] frac_bits, input logic [15:0] largest);
    logic [15:0] magnitude;
    logic [23:0] significand;
    logic [7:0] exponent;

    magnitude = value & ~(16'hffff << (exp_bits + frac_bits));
    exponent = 8'(magnitude >> frac_bits);
    significand = {exponent != 0, 23'(magnitude) << (5'd23 - 5'(frac_bits))};
    exponent = (exponent | 8'(exponent == 0)) + 8'd128 - (8'd1 << (exp_bits - 4'd1));

    // Every subnormal of these types is a normal number in FP32.
    for (int level = 3; level >= 0; level--) begin
      if ((significand >> (24 - (1 << level))) == 0) begin
        significand = significand << (1 << level);
        exponent = exponent - (8'd1 << level);
      end
    end

    if (magnitude == 0) exponent = 8'h00;
    if (magnitude > largest) exponent = 8'hff;
    widen = {value[exp_bits+frac_bits], exponent, significand[22:0]};
  endfunction

  // `overflow` is what a finite value above `largest` becomes.
  function automatic logic [15:0] narrow(
      input logic [31:0] value, input logic [3:0] exp_bits, input logic [3:0] frac_bits,
      input logic [15:0] largest, input logic [15:0] overflow, input logic [15:0] nan);
    logic [7:0] exponent, least_normal, deficit;
    logic [23:0] significand;
    logic [4:0] shift;
    logic [63:0] shifted;  // with the last place that is kept at bit 32
    logic [31:0] code;
    logic round_up, negative;

    significand = {value[30:23] != 0, value[22:0]};
    exponent = value[30:23] | 8'(value[30:23] == 0);
    least_normal = 8'd129 - (8'd1 << (exp_bits - 4'd1));
    deficit = exponent < least_normal ? least_normal - exponent : 8'd0;

    // Two places below the least subnormal, everything rounds to zero.
    shift = deficit > 8'(frac_bits) + 8'd2 ? 5'd25 : 5'd23 - 5'(frac_bits) + deficit[4:0];
    shifted = {8'd0, significand, 32'd0} >> shift;

    // The hidden bit, and any carry out of the rounding, add into the exponent field.
    exponent = exponent + deficit - least_normal;
    round_up = shifted[31] && (shifted[32] || shifted[30:0] != 0);
    code = (32'(exponent) << frac_bits) + shifted[63:32] + 32'(round_up);
    if (code > 32'(largest)) code = 32'(overflow);

    // In a type without infinity, the code above the largest is the NaN.
    if (value[30:23] == 8'hff) code = value[22:0] != 0 ? 32'(nan) : 32'(largest) + 32'd1;
    negative = value[31] && code[15:0] != nan;
    narrow = code[15:0] | (16'(negative) << (exp_bits + frac_bits));
  endfunction

  function automatic logic [31:0] widen_16(input logic [3:0] data_type, input logic [15:0] value);
    if (data_type == reduce_pkg::Bf16) widen_16 = {value, 16'd0};
    else widen_16 = widen(value, 4'd5, 4'd10, 16'h7bff);
  endfunction

  function automatic logic [31:0] widen_8(input logic [3:0] data_type, input logic [7:0] value);
    if (data_type == reduce_pkg::Fp8E4M3) widen_8 = widen(16'(value), 4'd4, 4'd3, 16'h7e);
    else widen_8 = widen(16'(value), 4'd5, 4'd2, 16'h7b);
  endfunction

  function automatic logic [15:0] narrow_16(input logic [3:0] data_type, input logic [31:0] value);
    if (data_type == reduce_pkg::Bf16) begin
      narrow_16 = narrow(value, 4'd8, 4'd7, 16'h7f7f, 16'h7f80, 16'h7fc0);
    end else begin
      narrow_16 = narrow(value, 4'd5, 4'd10, 16'h7bff, 16'h7c00, 16'h7e00);
    end
  endfunction

  function automatic logic [7:0] narrow_8(input logic [3:0] data_type, input logic [31:0] value);
    if (data_type == reduce_pkg::Fp8E4M3) begin
      narrow_8 = 8'(narrow(value, 4'd4, 4'd3, 16'h7e, 16'h7e, 16'h7f));
    end else begin
      narrow_8 = 8'(narrow(value, 4'd5, 4'd2, 16'h7b, 16'h7b, 16'h7e));
    end
  endfunction

  // With one child nothing is combined, so a NaN reaches the exit as it was sent.
  function automatic logic [63:0] canonical(input logic [63:0] value, input logic [5:0] exp_bits,
                                            input logic [5:0] frac_bits);
    canonical = reduce_float_pkg::is_nan(value, exp_bits, frac_bits) ?
        reduce_float_pkg::quiet_nan(exp_bits, frac_bits) : value;
  endfunction

endpackage
