// Chooses the tree whose beat starts down the cascade, and keeps the registers.
//
// A beat starts only when every child has sent it and its tree is not paused. So nothing that has
// started ever waits, and no tree can hold up another.
module reduce_control #(
  parameter int unsigned Trees = 4,
  parameter logic [13:0] Types = reduce_pkg::AllTypes
) (
  input  logic                clk_i,
  input  logic                rst_ni,

  input  logic                psel_i,
  input  logic                penable_i,
  input  logic                pwrite_i,
  input  logic [11:0]         paddr_i,
  input  logic [31:0]         pwdata_i,
  output logic [31:0]         prdata_o,
  output logic                interrupt_o,

  output logic                shared_o,
  output logic [Trees-1:0]    flush_o,
  input  logic [Trees-1:0]    pause_i,
  input  logic [Trees-1:0]    waiting_i,  // in every child's buffer
  output logic [Trees-1:0]    start_o,

  input  logic [Trees-1:0]    result_valid_i,
  input  logic                result_ready_i,
  input  logic                result_error_i,
  input  reduce_pkg::status_t result_status_i,

  output logic                active_o
);

  localparam int unsigned EventBits = reduce_pkg::StatusBits + 1;

  logic [Trees-1:0] pause_q, left_q;
  logic [EventBits-1:0] events_q;

  always_ff @(posedge clk_i) events_q <= {result_error_i, result_status_i};

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      {pause_q, left_q} <= '0;
    end else begin
      pause_q <= pause_i;
      left_q <= result_ready_i || shared_o ? result_valid_i : '0;
    end
  end

  reduce_arbiter #(.Requests(Trees)) u_arbiter (
    .clk_i,
    .rst_ni,
    .request_i(waiting_i & ~pause_q),
    .grant_o  (start_o)
  );

  logic [Trees*EventBits-1:0] raised, status;
  logic [EventBits-1:0] interrupts;

  for (genvar tree = 0; tree < Trees; tree++) begin : gen_tree
    assign raised[tree*EventBits+:EventBits] = left_q[tree] ? events_q : '0;
  end

  reduce_registers #(.Trees(Trees)) u_registers (
    .capabilities_i ({5'(Trees), Types}),
    .control_o      (shared_o),
    .interrupts_o   (interrupts),
    .flush_o,
    .status_i       (raised),
    .status_o       (status),
    .beats_i        (left_q),
    .corrected_i    (events_q[3] ? left_q : '0),
    .uncorrectable_i(events_q[4] ? left_q : '0),
    .*
  );

  assign interrupt_o = |(status & {Trees{interrupts}});
  assign active_o = |{waiting_i & ~pause_q, left_q, flush_o};

endmodule
