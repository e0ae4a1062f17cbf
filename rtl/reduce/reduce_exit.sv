// The end of the cascade. It narrows each beat to its own type, in two cycles.
//
// No output depends combinationally on an input.
module reduce_exit #(
  parameter int unsigned Width      = 256,
  parameter int unsigned SliceBytes = 8     // see reduce_lanes
) (
  input  logic                clk_i,
  input  logic                rst_ni,

  input  logic                upstream_valid_i,
  output logic                upstream_ready_o,
  input  reduce_pkg::header_t upstream_header_i,
  input  logic [32*Width-1:0] upstream_data_i,

  output logic                result_valid_o,
  input  logic                result_ready_i,
  output reduce_pkg::header_t result_header_o,
  output logic [8*Width-1:0]  result_data_o,

  // While this is low and no port has a handshake, the clock may be stopped.
  output logic                active_o
);

  logic held_valid, held_ready;
  reduce_pkg::header_t held_header;
  logic [32*Width-1:0] held_data;
  logic [8*Width-1:0] narrowed;

  reduce_register #(.Bits(reduce_pkg::HeaderBits + 32 * Width)) u_held (
    .clk_i,
    .rst_ni,
    .in_valid_i (upstream_valid_i),
    .in_ready_o (upstream_ready_o),
    .in_data_i  ({upstream_header_i, upstream_data_i}),
    .out_valid_o(held_valid),
    .out_ready_i(held_ready),
    .out_data_o ({held_header, held_data})
  );

  for (genvar base = 0; base < Width; base += SliceBytes) begin : gen_slice
    reduce_narrow #(.Bytes(SliceBytes)) u_narrow (
      .data_type_i(held_header.data_type),
      .bytes_i    (held_valid ? reduce_pkg::bytes_from(13'(base), held_header.bytes) : 13'd0),
      .wide_i     (held_data[32*base+:32*SliceBytes]),
      .data_o     (narrowed[8*base+:8*SliceBytes])
    );
  end

  reduce_pipe #(
    .Bits  (reduce_pkg::HeaderBits + 8 * Width),
    .Cycles(1)
  ) u_pipe (
    .clk_i,
    .rst_ni,
    .in_valid_i (held_valid),
    .in_ready_o (held_ready),
    .in_data_i  ({held_header, narrowed}),
    .out_valid_o(result_valid_o),
    .out_ready_i(result_ready_i),
    .out_data_o ({result_header_o, result_data_o}),
    .active_o
  );

endmodule
