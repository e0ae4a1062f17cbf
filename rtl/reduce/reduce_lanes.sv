// A stage's arithmetic: widens a child's beat and combines it with the partial result of the
// children before it. Combinational.
//
// SliceBytes changes no behaviour. Small slices give a synthesiser one small module to repeat; a
// single slice gives a simulator one loop to compile.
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
    logic [12:0] bytes;
    logic [32*SliceBytes-1:0] widened;

    assign bytes = reduce_pkg::bytes_from(13'(base), bytes_i);

    reduce_widen #(.Bytes(SliceBytes)) u_widen (
      .data_type_i,
      .bytes_i(bytes),
      .data_i (operand_i[8*base+:8*SliceBytes]),
      .wide_o (widened)
    );

    reduce_combine #(.Bytes(SliceBytes)) u_combine (
      .data_type_i,
      .op_i,
      .bytes_i  (first_i ? 13'd0 : bytes),
      .partial_i(partial_i[32*base+:32*SliceBytes]),
      .operand_i(widened),
      .partial_o(partial_o[32*base+:32*SliceBytes])
    );
  end

endmodule
