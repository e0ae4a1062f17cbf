// The aggregation engine: a stage for each child, in child order, and the exit. It takes one beat a
// clock from every child, and gives one beat of the result a clock.
module reduce_engine #(
  parameter int unsigned Children   = 8,
  parameter int unsigned Width      = 256,  // bytes a beat: a power of two from 8 to SlotBytes
  parameter int unsigned Depth      = 4,    // cycles that each child's stage adds: at least 1
  parameter int unsigned Slots      = 32,   // segments that each child's buffer holds
  parameter int unsigned SlotBytes  = 4096,
  parameter int unsigned SliceBytes = 8     // see reduce_lanes
) (
  input  logic                                       clk_i,
  input  logic                                       rst_ni,

  // Child 0 is in the lowest bits of each of these.
  input  logic [Children-1:0]                        operand_valid_i,
  output logic [Children-1:0]                        operand_ready_o,
  input  logic [Children*reduce_pkg::HeaderBits-1:0] operand_header_i,
  input  logic [Children*8*Width-1:0]                operand_data_i,

  output logic                                       result_valid_o,
  input  logic                                       result_ready_i,
  output reduce_pkg::header_t                        result_header_o,
  output logic [8*Width-1:0]                         result_data_o,

  // While this is low and no port has a handshake, the clock may be stopped.
  output logic                                       active_o
);

  localparam int unsigned HeaderBits = reduce_pkg::HeaderBits;

  logic [Children:0] block_active, link_moves;

  // Link n carries the partial result of the first n children.
  for (genvar n = 0; n <= Children; n++) begin : gen_link
    logic valid, ready;
    logic [HeaderBits-1:0] header;
    logic [32*Width-1:0] data;
    assign link_moves[n] = valid && ready;
  end

  assign gen_link[0].valid = 1'b0;
  assign gen_link[0].header = '0;
  assign gen_link[0].data = (32 * Width)'(0);

  for (genvar n = 0; n < Children; n++) begin : gen_stage
    reduce_stage #(
      .Width     (Width),
      .Depth     (Depth),
      .Slots     (Slots),
      .SlotBytes (SlotBytes),
      .SliceBytes(SliceBytes)
    ) u_stage (
      .clk_i,
      .rst_ni,
      .first_i            (n == 0),
      .operand_valid_i    (operand_valid_i[n]),
      .operand_ready_o    (operand_ready_o[n]),
      .operand_header_i   (operand_header_i[n*HeaderBits+:HeaderBits]),
      .operand_data_i     (operand_data_i[n*8*Width+:8*Width]),
      .upstream_valid_i   (gen_link[n].valid),
      .upstream_ready_o   (gen_link[n].ready),
      .upstream_header_i  (gen_link[n].header),
      .upstream_data_i    (gen_link[n].data),
      .downstream_valid_o (gen_link[n+1].valid),
      .downstream_ready_i (gen_link[n+1].ready),
      .downstream_header_o(gen_link[n+1].header),
      .downstream_data_o  (gen_link[n+1].data),
      .active_o           (block_active[n])
    );
  end

  reduce_exit #(
    .Width     (Width),
    .SliceBytes(SliceBytes)
  ) u_exit (
    .clk_i,
    .rst_ni,
    .upstream_valid_i (gen_link[Children].valid),
    .upstream_ready_o (gen_link[Children].ready),
    .upstream_header_i(gen_link[Children].header),
    .upstream_data_i  (gen_link[Children].data),
    .result_valid_o,
    .result_ready_i,
    .result_header_o,
    .result_data_o,
    .active_o         (block_active[Children])
  );

  assign active_o = |block_active || |link_moves;

endmodule
