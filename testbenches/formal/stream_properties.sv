// What a block owes the beats that pass from one valid/ready port to another. Nothing is assumed:
// a sender may withdraw or change an offer, a receiver may stall for ever, and reset may come at
// any time.
module stream_properties #(
  parameter int unsigned Bits     = 1,
  parameter int unsigned Room     = 1,  // the block takes a beat whenever it holds fewer
  parameter int unsigned Capacity = 1,  // the most that it can hold
  parameter int unsigned Latency  = 1,  // cycles from a beat's entry to its offer, without stalls
  parameter logic        Stalls   = 1   // the receiver can stall, and so fill the block
) (
  input  logic            clk_i,
  input  logic            rst_ni,

  input  logic            in_valid_i,
  input  logic            in_ready_i,
  input  logic [Bits-1:0] in_data_i,

  input  logic            out_valid_i,
  input  logic            out_ready_i,
  input  logic [Bits-1:0] out_data_i,

  input  logic            active_i,
  input  logic            due_i,       // the block holds all that its next output needs
  output logic            holds_o      // it holds a beat of this stream
);

  localparam int unsigned CountBits = $clog2(Capacity + 2);
  localparam int unsigned LongestWait = Latency > 0 ? Latency - 1 : 0;

  logic enters, leaves, waits;
  logic [CountBits-1:0] held_q;
  logic [$clog2(LongestWait + 2)-1:0] waited_q;

  assign enters = in_valid_i && in_ready_i;
  assign leaves = out_valid_i && out_ready_i;
  assign waits = due_i && !out_valid_i;
  assign holds_o = held_q != 0;

  // The prover picks one beat to follow, so what holds for that beat holds for every beat.
  logic pick, following, following_q, at_front;
  logic [CountBits-1:0] ahead, ahead_q;
  logic [Bits-1:0] followed, followed_q;

  assign pick = $anyseq;
  assign following = following_q || (pick && enters);
  assign ahead = following_q ? ahead_q : held_q;
  assign followed = following_q ? followed_q : in_data_i;
  assign at_front = following && ahead == 0;

  logic stalled_q, left_q, filled_q;
  logic [Bits-1:0] offered_q;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      {held_q, waited_q, following_q, ahead_q, followed_q} <= '0;
      {stalled_q, left_q, filled_q, offered_q} <= '0;
    end else begin
      held_q <= held_q + enters - leaves;
      waited_q <= waits ? waited_q + 1'b1 : '0;
      following_q <= following && !(at_front && leaves);
      ahead_q <= following ? ahead - leaves : '0;
      followed_q <= followed;
      stalled_q <= out_valid_i && !out_ready_i;
      offered_q <= out_data_i;
      left_q <= leaves;
      filled_q <= filled_q || held_q == Capacity;
    end
  end

  logic held_before_q = 1'b0, interrupted_q = 1'b0;

  always_ff @(posedge clk_i) begin
    held_before_q <= holds_o;
    if (held_before_q && !rst_ni) interrupted_q <= 1'b1;
  end

  always @* begin
    if (rst_ni) begin
      nothing_extra: assert (!out_valid_i || holds_o || (Latency == 0 && enters));
      nothing_lost: assert (waited_q <= LongestWait);
      in_order: assert (!(at_front && out_valid_i) || out_data_i == followed);
      steady_in_stall: assert (!stalled_q || (out_valid_i && out_data_i == offered_q));
      takes_when_room: assert (in_ready_i || held_q >= Room);
      within_capacity: assert (held_q <= Capacity);
      asks_for_clock: assert (!waits || active_i);

      takes_whole_latency: cover (waited_q == LongestWait && leaves);
      works_after_reset_in_flight: cover (interrupted_q && at_front && leaves);
    end
  end

  if (Stalls) begin : gen_stalls
    always @* begin
      if (rst_ni) begin
        followed_beat_leaves_after_stall: cover (at_front && leaves && stalled_q && followed != 0);
        followed_beat_enters_last_place: cover (following_q && ahead_q == Capacity - 1);
        refuses_when_full: cover (in_valid_i && !in_ready_i && held_q == Capacity);
        drains_after_filling: cover (filled_q && !holds_o);
        back_to_back: cover (left_q && leaves && enters);
      end
    end
  end

endmodule
