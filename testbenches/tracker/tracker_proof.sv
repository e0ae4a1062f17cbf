// The tracker against a specification of one of its two connections. Every input is left to the
// prover, so the other connection's commands come at any time. The specification has no
// pipeline, RAM or ring: bit n of its maps is the PSN n ahead of the expected one.
module tracker_proof #(
  parameter int unsigned Window  = 4,
  parameter int unsigned PsnBits = 24
) (
  input logic               clk_i,
  input logic               rst_ni,
  input logic               watched_i,  // read during a reset
  input logic               valid_i,
  input logic               open_i,
  input logic               connection_i,
  input logic [PsnBits-1:0] psn_i,
  input logic [PsnBits-1:0] any_psns_i,
  input logic [PsnBits-1:0] window_i,
  input logic               accept_i,
  input logic               ack_request_i,
  input logic               completes_i
);

  localparam int unsigned Latency = 4;
  localparam int unsigned CountBits = $clog2(Window) + 1;

  logic rst_n;
  initial_reset u_reset (.clk_i, .rst_ni, .rst_no(rst_n));

  logic valid_o, acknowledge_o;
  logic [2:0] verdict_o;
  logic [PsnBits-1:0] psns_i, expected_o, advance_o;
  logic [CountBits-1:0] completions_o;
  assign psns_i = any_psns_i == '0 ? PsnBits'(1) : any_psns_i;

  reorder_tracker #(
    .Window     (Window),
    .Connections(2),
    .PsnBits    (PsnBits)
  ) u_tracker (.rst_ni(rst_n), .*);

  logic watched_q, is_open_q, is_watched;
  assign is_watched = valid_i && connection_i == watched_q && (open_i || is_open_q);

  logic acknowledge;
  logic [2:0] verdict;
  logic [CountBits-1:0] completions;
  logic [PsnBits-1:0] distance, advance, expected, expected_q;
  logic [Window-1:0] arrived, arrived_q, acks, acks_q, ends, ends_q;
  assign distance = psn_i - expected_q;

  always_comb begin
    {expected, arrived, acks, ends} = {expected_q, arrived_q, acks_q, ends_q};
    {advance, completions, acknowledge} = '0;
    if (open_i) begin
      verdict = tracker_pkg::Opened;
      {expected, arrived, acks, ends} = {psn_i, {3 * Window{1'b0}}};
    end else if (distance == '0) begin
      verdict = tracker_pkg::Expected;
      if (accept_i) begin
        advance = psns_i;
        completions = CountBits'(completes_i);
        for (int n = 1; n < Window; n++) begin
          if (advance == n && arrived_q[n]) begin
            advance = advance + 1'b1;
            completions = completions + ends_q[n];
            acknowledge = acknowledge || acks_q[n];
          end
        end
        expected = expected_q + advance;
        {arrived, acks, ends} = {arrived_q >> advance, acks_q >> advance, ends_q >> advance};
      end
    end else if (distance[PsnBits-1]) begin
      verdict = tracker_pkg::Duplicate;
    end else if (distance >= window_i || distance >= Window) begin
      verdict = tracker_pkg::BeyondWindow;
    end else begin
      verdict = arrived_q[distance] ? tracker_pkg::EarlyDuplicate : tracker_pkg::Early;
      if (arrived_q[distance] || accept_i) begin
        arrived = arrived_q | Window'(1) << distance;
        acks = acks_q | Window'(ack_request_i) << distance;
        ends = ends_q | Window'(completes_i && !arrived_q[distance]) << distance;
      end
    end
  end

  // The specification's answers wait for the tracker's.
  localparam int unsigned AnswerBits = 3 + 2 * PsnBits + CountBits + 1;
  logic [Latency-1:0] valid_q, watched_valid_q;
  logic [Latency*AnswerBits-1:0] answers_q;

  always_ff @(posedge clk_i) begin
    if (is_watched) {expected_q, arrived_q, acks_q, ends_q} <= {expected, arrived, acks, ends};
    answers_q <= {answers_q, verdict, expected, advance, completions, acknowledge};
    valid_q <= rst_n ? {valid_q, valid_i} : '0;
    watched_valid_q <= rst_n ? {watched_valid_q, is_watched} : '0;
    is_open_q <= rst_n && (is_open_q || is_watched);
    if (!rst_n) watched_q <= watched_i;
  end

  // What makes the proof inductive: a cycle later, the RAM holds the specification's state.
  localparam int unsigned StateBits = PsnBits + 3 * Window;
  (* hierconn *) wire [StateBits-1:0] \u_tracker.u_state.ram_q[0] , \u_tracker.u_state.ram_q[1] ;

  function automatic logic [Window-1:0] as_ring(logic [Window-1:0] map);
    as_ring = {map, map} << expected_q[$clog2(Window)-1:0] >> Window;
  endfunction

  logic was_open_q;
  logic [StateBits-1:0] stored, state_q, cared_for_q;
  assign stored = watched_q ? \u_tracker.u_state.ram_q[1] : \u_tracker.u_state.ram_q[0] ;
  always_ff @(posedge clk_i) begin
    was_open_q <= rst_n && is_open_q;
    state_q <= {expected_q, as_ring(arrived_q), as_ring(acks_q), as_ring(ends_q)};
    cared_for_q <= {{PsnBits + Window{1'b1}}, {2{as_ring(arrived_q)}}};
  end

  always_comb begin
    if (rst_n && was_open_q) right_state: assert ((stored & cared_for_q) == state_q);
    if (rst_n && is_open_q) begin
      sound_maps: assert (!arrived_q[0] && ((acks_q | ends_q) & ~arrived_q) == 0);
    end
  end

  logic due_acknowledge;
  logic [2:0] due_verdict;
  logic [CountBits-1:0] due_completions;
  logic [PsnBits-1:0] due_expected, due_advance;
  assign {due_verdict, due_expected, due_advance, due_completions, due_acknowledge} =
      answers_q[(Latency-1)*AnswerBits+:AnswerBits];

  always_comb begin
    on_time: assert (valid_o == (rst_n && valid_q[Latency-1]));
    if (rst_n && watched_valid_q[Latency-1]) begin
      right_verdict: assert (verdict_o == due_verdict);
      right_expected: assert (expected_o == due_expected);
      right_advance: assert (advance_o == due_advance);
      right_completions: assert (completions_o == due_completions);
      right_acknowledge: assert (acknowledge_o == due_acknowledge);

      cover (verdict_o == tracker_pkg::Early);
      cover (verdict_o == tracker_pkg::Duplicate);
      cover (verdict_o == tracker_pkg::EarlyDuplicate);
      cover (verdict_o == tracker_pkg::BeyondWindow);
      cover (completions_o == Window);
      cover (acknowledge_o && expected_o < advance_o);  // past early packets, and the wrap
      cover (advance_o > Window);
      cover (acknowledge_o && &watched_valid_q);
      cover (acknowledge_o && &valid_q && !watched_valid_q[Latency-2]);
    end
  end

endmodule
