// The arithmetic of reduce_stage with no registers, for a stage that has a pipeline of its own.
module reduce_lanes #(
  parameter int unsigned Width      = 256,
  parameter int unsigned SliceBytes = 8
) (
  input  logic                first_i,      // there is no partial result yet
  input  logic [3:0]          data_type_i,
  input  logic [2:0]          op_i,
  input  logic [12:0]         bytes_i,
  input  logic [8*Width-1:0]  operand_i,
  input  logic [32*Width-1:0] partial_i,
  output logic [32*Width-1:0] partial_o
);

  for (genvar base = 0; base < Width; base += SliceBytes) begin : gen_slice
    // verilator lint_off PINCONNECTEMPTY
    reduce_combine #(.Bytes(SliceBytes), .Cycles(1), .Fp32Partials(1'b1)) u_combine (
      .clk_i    (1'b0),
      .load_i   (1'b0),
      .first_i,
      .data_type_i,
      .op_i,
      .bytes_i  (reduce_pkg::bytes_in_slice(bytes_i, 13'(base / SliceBytes), 13'(SliceBytes))),
      .operand_i(operand_i[8*base+:8*SliceBytes]),
      .partial_i(partial_i[32*base+:32*SliceBytes]),
      .partial_o(partial_o[32*base+:32*SliceBytes]),
      .flags_o  ()
    );
    // verilator lint_on PINCONNECTEMPTY
  end

endmodule
