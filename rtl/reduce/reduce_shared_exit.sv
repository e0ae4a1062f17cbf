// The end of the cascade. It narrows each beat to its own type, in two cycles.
//
// No output depends combinationally on an input other than shared_i.
module reduce_shared_exit #(
  parameter int unsigned Width        = 256,
  parameter int unsigned Trees        = 4,
  parameter int unsigned SliceBytes   = 8,
  parameter logic [13:0] Types        = reduce_pkg::AllTypes,
  parameter int unsigned MaxChildren  = 8,
  parameter logic        Fp32Partials = 1'b0,
  localparam int unsigned PartialBits =
      Width / 8 * reduce_pkg::partial_bits(MaxChildren, Fp32Partials)
) (
  input  logic                   clk_i,
  input  logic                   rst_ni,
  input  logic                   shared_i,
  input  logic [Trees-1:0]       turn_i,

  input  logic                   upstream_valid_i,
  output logic                   upstream_ready_o,
  input  reduce_pkg::header_t    upstream_header_i,
  input  reduce_pkg::status_t    upstream_status_i,
  input  logic [PartialBits-1:0] upstream_data_i,

  output logic [Trees-1:0]       result_valid_o,
  input  logic                   result_ready_i,
  output reduce_pkg::header_t    result_header_o,
  output reduce_pkg::status_t    result_status_o,
  output logic [8*Width-1:0]     result_data_o,

  output logic                   active_o
);

  localparam int unsigned SideBits = reduce_pkg::HeaderBits + reduce_pkg::StatusBits;
  localparam int unsigned Slices = Width / SliceBytes;
  localparam int unsigned SliceBits = PartialBits / Slices;

  // A turn is a cycle ahead of its beat, which then has two registers to pass.
  logic [3*Trees-1:0] turns_q;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) turns_q <= '0;
    else turns_q <= {turns_q[2*Trees-1:0], turn_i};
  end

  // A beat in error leaves with no data and no flags.
  logic held_valid, held_ready, done_valid, done_ready, leaving, skid_active;
  logic [SideBits-1:0] held_side;
  logic [12:0] bytes;
  reduce_pkg::header_t done_header;
  reduce_pkg::status_t done_status;

  assign bytes = upstream_valid_i && !upstream_header_i.error ? upstream_header_i.bytes : 13'd0;

  reduce_register #(.Bits(SideBits)) u_held (
    .clk_i,
    .rst_ni,
    .in_valid_i (upstream_valid_i),
    .in_ready_o (upstream_ready_o),
    .in_data_i  ({upstream_header_i, upstream_status_i & {2'b11, {3{!upstream_header_i.error}}}}),
    .out_valid_o(held_valid),
    .out_ready_i(held_ready),
    .out_data_o (held_side)
  );

  reduce_register #(.Bits(SideBits)) u_done (
    .clk_i,
    .rst_ni,
    .in_valid_i (held_valid),
    .in_ready_o (held_ready),
    .in_data_i  (held_side),
    .out_valid_o(done_valid),
    .out_ready_i(done_ready),
    .out_data_o ({done_header, done_status})
  );

  logic [8*Width-1:0] narrowed;
  logic [Slices-1:0] inexact, overflow;

  for (genvar slice = 0; slice < Slices; slice++) begin : gen_slice
    reduce_narrow #(
      .Bytes       (SliceBytes),
      .Types       (Types),
      .MaxChildren (MaxChildren),
      .Fp32Partials(Fp32Partials)
    ) u_narrow (
      .clk_i,
      .load_i     ({held_ready, upstream_ready_o}),
      .data_type_i(upstream_header_i.data_type),
      .op_i       (upstream_header_i.op),
      .bytes_i    (reduce_pkg::bytes_in_slice(bytes, 13'(slice), 13'(SliceBytes))),
      .partial_i  (upstream_data_i[slice*SliceBits+:SliceBits]),
      .data_o     (narrowed[slice*8*SliceBytes+:8*SliceBytes]),
      .flags_o    ({inexact[slice], overflow[slice]})
    );
  end

  // One tree's result must not hold up the others, so a shared engine never waits.
  reduce_pipe #(.Bits(SideBits + 8 * Width), .Cycles(0)) u_skid (
    .clk_i,
    .rst_ni,
    .in_valid_i (done_valid),
    .in_ready_o (done_ready),
    .in_data_i  ({done_header, done_status | {2'b00, |inexact, |overflow, 1'b0}, narrowed}),
    .out_valid_o(leaving),
    .out_ready_i(result_ready_i || shared_i),
    .out_data_o ({result_header_o, result_status_o, result_data_o}),
    .active_o   (skid_active)
  );

  assign result_valid_o = shared_i ? turns_q[2*Trees+:Trees] : Trees'(leaving);
  assign active_o = skid_active || (held_valid && held_ready);

endmodule
