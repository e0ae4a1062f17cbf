// A NIC's reorder tracker. It takes a command at every edge, for any connection, and answers each
// four edges later. docs/models/reorder-tracker.md is its data sheet.
module reorder_tracker #(
  parameter  int unsigned Window         = 256,  // PSNs in a bitmap; a power of two from 2
  parameter  int unsigned Connections    = 64,
  parameter  int unsigned PsnBits        = 24,   // more than log2(Window)
  localparam int unsigned ConnectionBits = Connections > 1 ? $clog2(Connections) : 1
) (
  input  logic                      clk_i,
  input  logic                      rst_ni,

  input  logic                      valid_i,
  input  logic                      open_i,         // forget the connection, and expect psn_i
  input  logic [ConnectionBits-1:0] connection_i,
  input  logic [PsnBits-1:0]        psn_i,
  input  logic [PsnBits-1:0]        psns_i,         // that the packet takes; at least 1
  input  logic [PsnBits-1:0]        window_i,       // an early packet must be less far ahead
  input  logic                      accept_i,       // the NIC has a place for the packet
  input  logic                      ack_request_i,
  input  logic                      completes_i,    // it ends a message that has a completion

  output logic                      valid_o,
  output logic [2:0]                verdict_o,
  output logic [PsnBits-1:0]        expected_o,     // the cumulative PSN
  output logic [PsnBits-1:0]        advance_o,      // how far that moved
  output logic [$clog2(Window):0]   completions_o,  // messages now whole, with all before them
  output logic                      acknowledge_o   // it passed an early packet's request
);

  localparam int unsigned IndexBits = $clog2(Window);
  localparam logic [PsnBits-1:0] WindowPsns = PsnBits'(Window);
  localparam logic [Window-1:0] All = {Window{1'b1}};

  // A register's suffix is the cycle that reads it.
  logic valid_q2, valid_q3, valid_q4;
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) {valid_q2, valid_q3, valid_q4, valid_o} <= '0;
    else {valid_q2, valid_q3, valid_q4, valid_o} <= {valid_i, valid_q2, valid_q3, valid_q4};
  end

  // Cycle 1: read the connection's state, and work out all that does not depend on it.

  logic [PsnBits-1:0] next;
  assign next = psn_i + psns_i;

  logic open_q2, accept_q2, ack_request_q2, completes_q2, fills_ring_q2, crosses_top_q2;
  logic [ConnectionBits-1:0] connection_q2;
  logic [PsnBits-1:0] psn_q2, window_before_q2;
  logic [PsnBits-IndexBits-1:0] lap_q2;
  logic [Window-1:0] from_psn_q2, from_next_q2;

  always_ff @(posedge clk_i) begin
    {open_q2, accept_q2, ack_request_q2, completes_q2} <=
        {open_i, accept_i, ack_request_i, completes_i};
    connection_q2 <= connection_i;
    psn_q2 <= psn_i;
    lap_q2 <= next[PsnBits-1:IndexBits];
    window_before_q2 <= window_i >= WindowPsns ? psn_i - WindowPsns : psn_i - window_i;
    from_psn_q2 <= All << psn_i[IndexBits-1:0];
    from_next_q2 <= All << next[IndexBits-1:0];
    fills_ring_q2 <= psns_i >= WindowPsns;
    crosses_top_q2 <= next[IndexBits] != psn_i[IndexBits];
  end

  // A flag means something only while its PSN's bit of `arrived` is set, so none is ever cleared.
  logic [PsnBits-1:0] expected, expected_d;
  logic [Window-1:0] arrived, arrived_d, ack_flags, ack_flags_d, end_flags, end_flags_d;

  tracker_ram #(
    .Bits       (PsnBits + 3 * Window),
    .Entries    (Connections),
    .AddressBits(ConnectionBits)
  ) u_state (
    .clk_i,
    .read_i         (valid_i),
    .read_address_i (connection_i),
    .read_data_o    ({expected, arrived, ack_flags, end_flags}),
    .write_i        (valid_q2),
    .write_address_i(connection_q2),
    .write_data_i   ({expected_d, arrived_d, ack_flags_d, end_flags_d})
  );

  // Cycle 2: judge the packet, and write the state back.

  logic [Window-1:0] slot, between, own;
  assign slot = from_psn_q2 & ~(from_psn_q2 << 1);
  assign between = from_psn_q2 ^ from_next_q2;
  assign own = fills_ring_q2 ? All : crosses_top_q2 ? ~between : between;

  logic [PsnBits-1:0] moved_expected;
  logic [Window-1:0] passed, remaining;
  tracker_window #(.Window(Window), .LapBits(PsnBits - IndexBits)) u_window (
    .arrived_i  (arrived),
    .own_i      (own),
    .from_next_i(from_next_q2),
    .lap_i      (lap_q2),
    .expected_o (moved_expected),
    .passed_o   (passed),
    .arrived_o  (remaining)
  );

  // PSNs wrap, so one is before another if their difference has its top bit set.
  logic is_expected, is_behind, is_in_reach, is_early, is_marked, moves, marks;
  assign is_expected = psn_q2 == expected;
  assign is_behind = 1'((psn_q2 - expected) >> (PsnBits - 1));
  assign is_in_reach = 1'((window_before_q2 - expected) >> (PsnBits - 1));
  assign is_early = !is_expected && !is_behind && is_in_reach;
  assign is_marked = |(arrived & slot);
  assign moves = !open_q2 && is_expected && accept_q2;
  assign marks = is_early && !is_marked && accept_q2;

  logic [Window-1:0] marked;
  assign marked = marks ? slot : '0;
  assign expected_d = open_q2 ? psn_q2 : moves ? moved_expected : expected;
  assign arrived_d = open_q2 ? '0 : moves ? remaining : arrived | marked;
  assign ack_flags_d = is_early && ack_request_q2 ? ack_flags | slot : ack_flags & ~marked;
  assign end_flags_d = completes_q2 ? end_flags | marked : end_flags & ~marked;

  logic moves_q3, completes_q3;
  logic [2:0] verdict_q3;
  logic [PsnBits-1:0] psn_q3, expected_q3;
  logic [Window-1:0] acks_passed_q3, ends_passed_q3;

  always_ff @(posedge clk_i) begin
    if (open_q2) verdict_q3 <= tracker_pkg::Opened;
    else if (is_expected) verdict_q3 <= tracker_pkg::Expected;
    else if (is_behind) verdict_q3 <= tracker_pkg::Duplicate;
    else if (!is_in_reach) verdict_q3 <= tracker_pkg::BeyondWindow;
    else verdict_q3 <= is_marked ? tracker_pkg::EarlyDuplicate : tracker_pkg::Early;
    moves_q3 <= moves;
    completes_q3 <= moves && completes_q2;
    psn_q3 <= psn_q2;
    expected_q3 <= expected_d;
    acks_passed_q3 <= moves ? ack_flags & passed : '0;
    ends_passed_q3 <= moves ? end_flags & passed : '0;
  end

  // Cycles 3 and 4: sum up what the cumulative PSN passed.

  tracker_count #(.Bits(Window)) u_completions (
    .clk_i,
    .bits_i (ends_passed_q3),
    .carry_i(completes_q3),
    .count_o(completions_o)
  );

  logic acknowledge_q4;
  logic [2:0] verdict_q4;
  logic [PsnBits-1:0] expected_q4, advance_q4;

  always_ff @(posedge clk_i) begin
    verdict_q4 <= verdict_q3;
    expected_q4 <= expected_q3;
    advance_q4 <= moves_q3 ? expected_q3 - psn_q3 : '0;
    acknowledge_q4 <= |acks_passed_q3;

    verdict_o <= verdict_q4;
    expected_o <= expected_q4;
    advance_o <= advance_q4;
    acknowledge_o <= acknowledge_q4;
  end

endmodule
