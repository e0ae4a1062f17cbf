// What an expected packet does to its connection's window. The bitmap is a ring in which a PSN's
// bit is its low bits, so nothing is ever shifted. The masks come from the packet alone.
module tracker_window #(
  parameter int unsigned Window  = 8,
  parameter int unsigned LapBits = 21  // a PSN's bits above those
) (
  input  logic [Window-1:0]  arrived_i,
  input  logic [Window-1:0]  own_i,        // the packet's own PSNs
  input  logic [Window-1:0]  from_next_i,  // the bit of the PSN after those, and all above
  input  logic [LapBits-1:0] lap_i,        // of that PSN

  output logic [LapBits+$clog2(Window)-1:0] expected_o,  // the next PSN that has not arrived
  output logic [Window-1:0]                 passed_o,    // the early packets before that
  output logic [Window-1:0]                 arrived_o    // those that remain
);

  // There is always a hole, because the packet's own bits count as holes on the next lap.
  logic [Window-1:0] holes;
  assign holes = ~arrived_i | own_i;

  // Both laps are searched at once: to the top of the ring, and again from its bottom.
  logic [Window-1:0] from_hole, from_wrapped_hole;
  logic [$clog2(Window)-1:0] hole, wrapped_hole;
  tracker_find_first #(.Bits(Window)) u_this_lap (
    .bits_i      (holes & from_next_i),
    .from_first_o(from_hole),
    .index_o     (hole)
  );
  tracker_find_first #(.Bits(Window)) u_next_lap (
    .bits_i      (holes),
    .from_first_o(from_wrapped_hole),
    .index_o     (wrapped_hole)
  );

  logic wraps;
  logic [LapBits-1:0] next_lap;
  assign wraps = !from_hole[Window-1];
  assign next_lap = lap_i + 1'b1;

  assign expected_o = wraps ? {next_lap, wrapped_hole} : {lap_i, hole};
  assign passed_o = wraps ? from_next_i | ~from_wrapped_hole : from_next_i & ~from_hole;
  assign arrived_o = ~holes & ~passed_o;

endmodule
