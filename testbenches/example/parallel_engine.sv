// An engine whose timing is its own. Each tree has a datapath to itself, deeper for each, and the
// lowest tree that has a result gives it. So the trees finish in another order than Weft's would.
module parallel_engine #(
  parameter int unsigned Children = 2,
  parameter int unsigned Width    = 8,
  parameter int unsigned Slots    = 4,
  parameter int unsigned Trees    = 2
) (
  input  logic                           clk_i,
  input  logic                           rst_ni,

  input  logic [Children-1:0][Trees-1:0] operand_valid_i,
  output logic [Children-1:0][Trees-1:0] operand_ready_o,
  input  logic [Children*32-1:0]         operand_header_i,
  input  logic [Children*8*Width-1:0]    operand_data_i,

  output logic [Trees-1:0]               result_valid_o,
  input  logic                           result_ready_i,
  output logic [31:0]                    result_header_o,
  output logic [8*Width-1:0]             result_data_o,

  output logic                           active_o
);

  logic [Trees-1:0] offers, busy;
  logic [31:0] header[Trees];
  logic [8*Width-1:0] data[Trees];

  assign result_valid_o = offers & -offers;
  assign active_o = |busy;

  always_comb begin
    {result_header_o, result_data_o} = '0;
    for (int tree = 0; tree < Trees; tree++) begin
      if (result_valid_o[tree]) {result_header_o, result_data_o} = {header[tree], data[tree]};
    end
  end

  for (genvar tree = 0; tree < Trees; tree++) begin : gen_tree
    logic [Children-1:0] valid, ready;

    for (genvar child = 0; child < Children; child++) begin : gen_child
      assign valid[child] = operand_valid_i[child][tree];
      assign operand_ready_o[child][tree] = ready[child];
    end

    example_engine #(
      .Children(Children),
      .Width   (Width),
      .Depth   (2 + 9 * tree),
      .Slots   (Slots)
    ) u_engine (
      .operand_valid_i(valid),
      .operand_ready_o(ready),
      .result_valid_o (offers[tree]),
      .result_ready_i (result_ready_i && result_valid_o[tree]),
      .result_header_o(header[tree]),
      .result_data_o  (data[tree]),
      .active_o       (busy[tree]),
      .*
    );
  end

endmodule
