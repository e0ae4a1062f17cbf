// The codes and the beat header that appear on the reduction engine's ports.
package reduce_pkg;

  localparam logic [3:0] Fp64 = 4'd0;
  localparam logic [3:0] Fp32 = 4'd1;
  localparam logic [3:0] Fp16 = 4'd2;
  localparam logic [3:0] Bf16 = 4'd3;
  localparam logic [3:0] Fp8E4M3 = 4'd4;
  localparam logic [3:0] Fp8E5M2 = 4'd5;
  localparam logic [3:0] Int8 = 4'd6;
  localparam logic [3:0] Int16 = 4'd7;
  localparam logic [3:0] Int32 = 4'd8;
  localparam logic [3:0] Int64 = 4'd9;
  localparam logic [3:0] Uint8 = 4'd10;
  localparam logic [3:0] Uint16 = 4'd11;
  localparam logic [3:0] Uint32 = 4'd12;
  localparam logic [3:0] Uint64 = 4'd13;

  // A set of types has a bit for each code.
  localparam logic [13:0] AllTypes = 14'h3fff;
  localparam logic [13:0] SmallFloatTypes = 14'h003e;  // up to 32 bits
  localparam logic [13:0] Fp8Types = 14'h0030;
  localparam logic [13:0] IntegerTypes = 14'h3fc0;

  localparam logic [2:0] OpSum = 3'd0;
  localparam logic [2:0] OpMin = 3'd1;
  localparam logic [2:0] OpMax = 3'd2;
  localparam logic [2:0] OpAnd = 3'd3;
  localparam logic [2:0] OpOr = 3'd4;
  localparam logic [2:0] OpXor = 3'd5;

  localparam int unsigned HeaderBits = 32;
  localparam int unsigned StatusBits = 5;
  localparam int unsigned FlipBits = 82;

  // Travels with every beat. Beats that are combined must have equal headers.
  typedef struct packed {
    logic [9:0]  tag;        // the sender's name for the segment
    logic        error;      // the data means nothing: bad or unequal headers, or a double error
    logic        last;       // ends a segment
    logic [12:0] bytes;      // in this beat, from bit 0 up; a whole number of elements
    logic [2:0]  op;
    logic [3:0]  data_type;
  } header_t;

  // What happened to a beat on its way through the engine.
  typedef struct packed {
    logic       uncorrectable;
    logic       corrected;
    logic [2:0] flags;  // inexact, overflow, invalid
  } status_t;

  // An error to inject into one of a beat's 64-bit words, of which the header is the last.
  typedef struct packed {
    logic [9:0]  word;
    logic [7:0]  check;
    logic [63:0] data;
  } flip_t;

  function automatic logic [1:0] log2_size(input logic [3:0] data_type);
    case (data_type)
      Fp8E4M3, Fp8E5M2, Int8, Uint8: log2_size = 2'd0;
      Fp16, Bf16, Int16, Uint16:     log2_size = 2'd1;
      Fp32, Int32, Uint32:           log2_size = 2'd2;
      Fp64, Int64, Uint64:           log2_size = 2'd3;
      default:                       log2_size = 2'd0;
    endcase
  endfunction

  function automatic logic is_float(input logic [3:0] data_type);
    is_float = data_type < Int8;
  endfunction

  function automatic logic is_signed(input logic [3:0] data_type);
    is_signed = data_type < Uint8;
  endfunction

  function automatic logic is_defined(input logic [3:0] data_type, input logic [2:0] op);
    case (op)
      OpSum, OpMin, OpMax: is_defined = data_type <= Uint64;
      OpAnd, OpOr, OpXor:  is_defined = data_type <= Uint64 && !is_float(data_type);
      default:             is_defined = 1'b0;
    endcase
  endfunction

  function automatic logic is_among(input logic [3:0] data_type, input logic [13:0] types);
    is_among = |(types & (14'd1 << data_type));
  endfunction

  // How many of a beat's bytes lie in one of its slices.
  function automatic logic [12:0] bytes_in_slice(input logic [12:0] bytes, input logic [12:0] slice,
                                                 input logic [12:0] slice_bytes);
    if (bytes / slice_bytes == slice) bytes_in_slice = bytes % slice_bytes;
    else bytes_in_slice = bytes / slice_bytes > slice ? slice_bytes : 13'd0;
  endfunction

  // mutation off
  // A signed sum of FP8 values, in units of the least subnormal that three fraction bits give.
  function automatic int unsigned fixed_sum_bits(input int unsigned max_children);
    fixed_sum_bits = 34 + $clog2(max_children);
  endfunction

  // The partial result of each 64-bit word: eight floats, or four and four fixed-point sums.
  function automatic int unsigned partial_bits(input int unsigned max_children,
                                               input logic fp32_partials);
    partial_bits = fp32_partials ? 256 : 128 + 4 * (fixed_sum_bits(max_children) + 4);
  endfunction
  // mutation on

endpackage
