// A shared engine, with the arithmetic of traced_arithmetic.sv. One tree must get its own results,
// in order and in bounded time, whatever the other trees' children and pauses do.
module sharing_proof #(
  parameter int unsigned Children = 2,
  parameter int unsigned Depth    = 1,
  parameter int unsigned Trees    = 2,
  parameter int unsigned Slots    = 1,
  parameter int unsigned Tree     = 0   // the one that is watched
) (
  input logic                      clk_i,
  input logic                      rst_ni,
  input logic [Children*Trees-1:0] offers_i,
  input logic [Children*32-1:0]    operand_header_i,
  input logic [Children*64-1:0]    operand_data_i,
  input logic [Trees-1:0]          pause_i,
  input logic                      result_ready_i
);

  logic rst_n;
  initial_reset u_reset (.clk_i, .rst_ni, .rst_no(rst_n));

  // The first cycle after a reset sets CONTROL.SHARED.
  logic shared_q;
  logic [Trees-1:0] paused_q;

  always_ff @(posedge clk_i or negedge rst_n) begin
    if (!rst_n) {shared_q, paused_q} <= '0;
    else {shared_q, paused_q} <= {1'b1, pause_i};
  end

  logic [Children*Trees-1:0] operand_valid_i, operand_ready_o;
  logic [Trees-1:0] result_valid_o;
  logic [Children-1:0] holds;
  logic [31:0] result_header_o;
  logic [63:0] result_data_o;
  logic active_o;

  reduce_shared_engine #(
    .Children (Children),
    .Width    (8),
    .Depth    (Depth),
    .Trees    (Trees),
    .Slots    (Slots),
    .SlotBytes(8),
    .Injection(1'b0)
  ) u_engine (
    .rst_ni         (rst_n),
    .psel_i         (1'b1),
    .penable_i      (1'b1),
    .pwrite_i       (1'b1),
    .paddr_i        (12'h004),
    .pwdata_i       (32'd1),
    .prdata_o       (),
    .interrupt_o    (),
    .operand_flip_i ((Children * reduce_pkg::FlipBits)'(0)),
    .result_status_o(),
    .*
  );

  // Every other tree may have one turn first.
  localparam int unsigned Latency = 2 + Children * Depth + 2 + Trees - 1;

  for (genvar n = 0; n < Children; n++) begin : gen_child
    logic [Trees-1:0] offers;

    assign offers = shared_q ? offers_i[n*Trees+:Trees] : '0;
    assign operand_valid_i[n*Trees+:Trees] = offers & -offers;

    stream_properties #(
      .Bits    (n == Children - 1 ? 2 : 1),
      .Room    (Slots),
      .Capacity(Slots + (Children - n) * Depth + 3),
      .Latency (Latency),
      .Stalls  (1'b0)
    ) u_properties (
      .clk_i,
      .rst_ni     (rst_n),
      .in_valid_i (operand_valid_i[n*Trees+Tree]),
      .in_ready_i (operand_ready_o[n*Trees+Tree]),
      .in_data_i  ({operand_header_i[32*n+31], operand_data_i[64*n]}),
      .out_valid_i(result_valid_o[Tree]),
      .out_ready_i(1'b1),
      .out_data_i ({result_header_o[31], result_data_o[Children-1-n]}),
      .active_i   (active_o),
      .due_i      (&holds && !paused_q[Tree]),
      .holds_o    (holds[n])
    );
  end

  // Once a pause has lasted as long as a beat takes, the tree has none under way.
  logic [$clog2(Latency+1)-1:0] paused_for_q;

  always_ff @(posedge clk_i) begin
    if (!rst_n || !pause_i[Tree]) paused_for_q <= '0;
    else if (paused_for_q != Latency) paused_for_q <= paused_for_q + 1'b1;
  end

  always @* begin
    if (rst_n) begin
      one_tree_at_a_time: assert ((result_valid_o & (result_valid_o - 1'b1)) == 0);
      obeys_pause: assert (paused_for_q != Latency || !result_valid_o[Tree]);

      passes_a_full_tree: cover (result_valid_o[Tree] && !operand_ready_o[(Tree+1)%Trees] &&
                                 paused_q[(Tree+1)%Trees]);
      is_passed_while_paused: cover (paused_for_q == Latency && &holds && |result_valid_o);
    end
  end

endmodule
