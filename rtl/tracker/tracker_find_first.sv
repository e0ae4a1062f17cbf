// Finds the lowest set bit, with a parallel prefix of log2(Bits) levels and an OR tree.
module tracker_find_first #(
  parameter int unsigned Bits = 8  // a power of two
) (
  input  logic [Bits-1:0]         bits_i,
  output logic [Bits-1:0]         from_first_o,  // that bit and all above it; zero if there is none
  output logic [$clog2(Bits)-1:0] index_o
);

  localparam int unsigned Levels = $clog2(Bits);

  always_comb begin
    from_first_o = bits_i;
    for (int span = 1; span < Bits; span = 2 * span) begin
      from_first_o = from_first_o | (from_first_o << span);
    end
  end

  logic [Bits-1:0] first;
  assign first = from_first_o & ~(from_first_o << 1);

  for (genvar level = 0; level < Levels; level++) begin : gen_index
    localparam int unsigned Span = 1 << level;
    localparam logic [Bits-1:0] Positions = {(Bits / Span / 2){{Span{1'b1}}, {Span{1'b0}}}};
    assign index_o[level] = |(first & Positions);
  end

endmodule
