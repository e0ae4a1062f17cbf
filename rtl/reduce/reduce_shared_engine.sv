// The aggregation engine: a stage for each child, in child order, and the exit. It takes one beat a
// clock from every child, and gives one beat of a result a clock, for any of its trees.
module reduce_shared_engine #(
  parameter int unsigned Children   = 8,
  parameter int unsigned Width      = 256,   // bytes a beat: a power of two from 8 to SlotBytes
  parameter int unsigned Depth      = 4,     // cycles that each child's stage adds: at least 1
  parameter int unsigned Trees      = 4,     // 1 to 16
  parameter int unsigned Slots      = 32,    // segments of each tree that each child's buffer holds
  parameter int unsigned SlotBytes  = 4096,
  parameter logic [13:0] Types      = reduce_pkg::AllTypes,  // any other is an error
  parameter logic        Injection  = 1'b1,  // clear it to leave out operand_flip_i's logic

  // This changes no behaviour. Small slices give a synthesiser one small module to repeat; a single
  // slice gives a simulator one loop to compile.
  parameter int unsigned SliceBytes = 8
) (
  input  logic                                       clk_i,
  input  logic                                       rst_ni,

  // APB, with no wait states.
  input  logic                                       psel_i,
  input  logic                                       penable_i,
  input  logic                                       pwrite_i,
  input  logic [11:0]                                paddr_i,
  input  logic [31:0]                                pwdata_i,
  output logic [31:0]                                prdata_o,
  output logic                                       interrupt_o,

  // Child 0 is in the lowest bits of each of these. It has a valid and a ready for each tree.
  input  logic [Children*Trees-1:0]                  operand_valid_i,
  output logic [Children*Trees-1:0]                  operand_ready_o,
  input  logic [Children*reduce_pkg::HeaderBits-1:0] operand_header_i,
  input  logic [Children*8*Width-1:0]                operand_data_i,
  input  logic [Children*reduce_pkg::FlipBits-1:0]   operand_flip_i,

  // A shared engine is held back by pause_i, and one that serves tree 0 alone by result_ready_i.
  input  logic [Trees-1:0]                           pause_i,
  output logic [Trees-1:0]                           result_valid_o,
  input  logic                                       result_ready_i,
  output reduce_pkg::header_t                        result_header_o,
  output reduce_pkg::status_t                        result_status_o,
  output logic [8*Width-1:0]                         result_data_o,

  // While this is low, no port has a handshake and pause_i is steady, the clock may be stopped.
  output logic                                       active_o
);

  localparam int unsigned HeaderBits = reduce_pkg::HeaderBits;
  localparam int unsigned FlipBits = reduce_pkg::FlipBits;
  localparam int unsigned PartialBits = Width / 8 * reduce_pkg::partial_bits(Children, 1'b0);

  logic shared, control_active;
  logic [Trees-1:0] flush, start;
  logic [Children:0] block_active, link_moves;

  // Link n carries the partial result of the first n children, and the trees that all of them hold.
  for (genvar n = 0; n <= Children; n++) begin : gen_link
    logic valid, ready;
    logic [Trees-1:0] turn, waiting;
    logic [HeaderBits-1:0] header;
    logic [reduce_pkg::StatusBits-1:0] status;
    logic [PartialBits-1:0] data;
    assign link_moves[n] = valid && ready;
  end

  assign {gen_link[0].valid, gen_link[0].header, gen_link[0].status} = '0;
  assign gen_link[0].data = PartialBits'(0);
  assign gen_link[0].turn = start;
  assign gen_link[0].waiting = '1;

  for (genvar n = 0; n < Children; n++) begin : gen_stage
    logic [Trees-1:0] waiting;

    assign gen_link[n+1].waiting = gen_link[n].waiting & waiting;

    reduce_shared_stage #(
      .Width      (Width),
      .Depth      (Depth),
      .Trees      (Trees),
      .Slots      (Slots),
      .SlotBytes  (SlotBytes),
      .SliceBytes (SliceBytes),
      .Types      (Types),
      .Injection  (Injection),
      .MaxChildren(Children),
      .AlwaysFirst(n == 0)
    ) u_stage (
      .clk_i,
      .rst_ni,
      .first_i            (n == 0),
      .shared_i           (shared),
      .flush_i            (flush),
      .waiting_o          (waiting),
      .start_i            (start),
      .turn_i             (gen_link[n].turn),
      .turn_o             (gen_link[n+1].turn),
      .operand_valid_i    (operand_valid_i[n*Trees+:Trees]),
      .operand_ready_o    (operand_ready_o[n*Trees+:Trees]),
      .operand_header_i   (operand_header_i[n*HeaderBits+:HeaderBits]),
      .operand_data_i     (operand_data_i[n*8*Width+:8*Width]),
      .operand_flip_i     (operand_flip_i[n*FlipBits+:FlipBits]),
      .upstream_valid_i   (gen_link[n].valid),
      .upstream_ready_o   (gen_link[n].ready),
      .upstream_header_i  (gen_link[n].header),
      .upstream_status_i  (gen_link[n].status),
      .upstream_data_i    (gen_link[n].data),
      .downstream_valid_o (gen_link[n+1].valid),
      .downstream_ready_i (gen_link[n+1].ready),
      .downstream_header_o(gen_link[n+1].header),
      .downstream_status_o(gen_link[n+1].status),
      .downstream_data_o  (gen_link[n+1].data),
      .active_o           (block_active[n])
    );
  end

  reduce_shared_exit #(
    .Width      (Width),
    .Trees      (Trees),
    .SliceBytes (SliceBytes),
    .Types      (Types),
    .MaxChildren(Children)
  ) u_exit (
    .shared_i         (shared),
    .turn_i           (gen_link[Children].turn),
    .upstream_valid_i (gen_link[Children].valid),
    .upstream_ready_o (gen_link[Children].ready),
    .upstream_header_i(gen_link[Children].header),
    .upstream_status_i(gen_link[Children].status),
    .upstream_data_i  (gen_link[Children].data),
    .active_o         (block_active[Children]),
    .*
  );

  reduce_control #(.Trees(Trees), .Types(Types)) u_control (
    .shared_o       (shared),
    .flush_o        (flush),
    .waiting_i      (gen_link[Children].waiting),
    .start_o        (start),
    .result_valid_i (result_valid_o),
    .result_error_i (result_header_o.error),
    .result_status_i(result_status_o),
    .active_o       (control_active),
    .*
  );

  assign active_o = control_active || |block_active || |link_moves;

endmodule
