// The pipelined lanes and the exit of a two-child engine, without its buffers or its handshakes. A
// beat's result is out after six edges. The type and the operation must be held until then.
module reduce_arithmetic #(
  parameter int unsigned Width = 512,

  // For 16-bit floats, whose 2^32 pairs take long: the first child only widens, which is all that
  // its lanes amount to, and no other type is built.
  parameter logic Halves = 1'b0
) (
  input  logic               clk_i,
  input  logic [3:0]         data_type_i,
  input  logic [2:0]         op_i,
  input  logic [8*Width-1:0] first_i,
  input  logic [8*Width-1:0] second_i,
  output logic [8*Width-1:0] result_o
);

  localparam int unsigned PartialBits = Width / 8 * reduce_pkg::partial_bits(8, 1'b0);
  localparam logic [13:0] Types = Halves ? 14'h000c : reduce_pkg::AllTypes;

  logic [3:0] data_type_q;
  logic [2:0] op_q;
  logic [8*Width-1:0] first_q, second_q;
  logic [PartialBits-1:0] widened, combined;

  always_ff @(posedge clk_i) begin
    {data_type_q, op_q} <= {data_type_i, op_i};
    first_q <= first_i;
    second_q <= second_i;
  end

  // verilator lint_off PINCONNECTEMPTY
  if (Halves) begin : gen_widen
    logic [16*Width-1:0] wide;

    assign widened = PartialBits'(wide);

    reduce_widen #(.Words(Width / 8), .Types(Types)) u_widen (
      .valid_i    (1'b1),
      .data_type_i(data_type_q),
      .data_i     (first_q),
      .wide_o     (wide)
    );
  end else begin : gen_lanes
    reduce_combine #(.Bytes(Width), .Cycles(1)) u_first (
      .clk_i,
      .load_i     (1'b1),
      .first_i    (1'b1),
      .data_type_i(data_type_q),
      .op_i       (op_q),
      .bytes_i    (13'(Width)),
      .operand_i  (first_q),
      .partial_i  (PartialBits'(0)),
      .partial_o  (widened),
      .flags_o    ()
    );
  end

  reduce_combine #(.Bytes(Width), .Types(Types)) u_second (
    .clk_i,
    .load_i     ('1),
    .first_i    (1'b0),
    .data_type_i(data_type_q),
    .op_i       (op_q),
    .bytes_i    (13'(Width)),
    .operand_i  (second_q),
    .partial_i  (widened),
    .partial_o  (combined),
    .flags_o    ()
  );

  reduce_narrow #(.Bytes(Width), .Types(Types)) u_narrow (
    .clk_i,
    .load_i     ('1),
    .data_type_i(data_type_q),
    .op_i       (op_q),
    .bytes_i    (13'(Width)),
    .partial_i  (combined),
    .data_o     (result_o),
    .flags_o    ()
  );
  // verilator lint_on PINCONNECTEMPTY

endmodule
