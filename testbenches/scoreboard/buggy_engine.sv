// A small reduce_engine, with a bug that can be turned on: the children are wired in reverse. Only
// the rounding of a floating-point sum shows that, and only with three children or more.
module buggy_engine #(
  parameter int unsigned Children = 3,
  parameter int unsigned Width    = 8
) (
  input  logic                               clk_i,
  input  logic                               rst_ni,
  input  logic                               plant_bug_i,

  input  logic [Children-1:0]                operand_valid_i,
  output logic [Children-1:0]                operand_ready_o,
  input  reduce_pkg::header_t [Children-1:0] operand_header_i,
  input  logic [Children-1:0][8*Width-1:0]   operand_data_i,

  output logic                               result_valid_o,
  input  logic                               result_ready_i,
  output reduce_pkg::header_t                result_header_o,
  output logic [8*Width-1:0]                 result_data_o
);

  logic [Children-1:0] valid, ready;
  reduce_pkg::header_t [Children-1:0] header;
  logic [Children-1:0][8*Width-1:0] data;
  logic unused_active;

  for (genvar n = 0; n < Children; n++) begin : gen_child
    localparam int unsigned Mirror = Children - 1 - n;
    assign valid[n] = plant_bug_i ? operand_valid_i[Mirror] : operand_valid_i[n];
    assign header[n] = plant_bug_i ? operand_header_i[Mirror] : operand_header_i[n];
    assign data[n] = plant_bug_i ? operand_data_i[Mirror] : operand_data_i[n];
    assign operand_ready_o[n] = plant_bug_i ? ready[Mirror] : ready[n];
  end

  reduce_engine #(
    .Children (Children),
    .Width    (Width),
    .Slots    (2),
    .SlotBytes(4 * Width)
  ) u_engine (
    .clk_i,
    .rst_ni,
    .operand_valid_i (valid),
    .operand_ready_o (ready),
    .operand_header_i(header),
    .operand_data_i  (data),
    .result_valid_o,
    .result_ready_i,
    .result_header_o,
    .result_data_o,
    .active_o        (unused_active)
  );

endmodule
