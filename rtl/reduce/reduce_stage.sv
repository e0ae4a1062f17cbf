// One child's link in the cascade. It buffers that child's operands, and combines each beat with
// the partial result of the children before it, in Depth cycles and at one beat a clock.
//
// No output depends combinationally on an input other than first_i.
module reduce_stage #(
  parameter int unsigned Width      = 256,  // bytes a beat: a power of two from 8 to SlotBytes
  parameter int unsigned Depth      = 4,    // at least 1
  parameter int unsigned Slots      = 32,
  parameter int unsigned SlotBytes  = 4096,
  parameter int unsigned SliceBytes = 8     // see reduce_lanes
) (
  input  logic                clk_i,
  input  logic                rst_ni,
  input  logic                first_i,  // tied high for child 0, which has no upstream

  input  logic                operand_valid_i,
  output logic                operand_ready_o,
  input  reduce_pkg::header_t operand_header_i,
  input  logic [8*Width-1:0]  operand_data_i,

  input  logic                upstream_valid_i,
  output logic                upstream_ready_o,
  input  reduce_pkg::header_t upstream_header_i,
  input  logic [32*Width-1:0] upstream_data_i,

  output logic                downstream_valid_o,
  input  logic                downstream_ready_i,
  output reduce_pkg::header_t downstream_header_o,
  output logic [32*Width-1:0] downstream_data_o,

  // While this is low and no port has a handshake, the clock may be stopped.
  output logic                active_o
);

  localparam int unsigned HeaderBits = reduce_pkg::HeaderBits;

  // The oldest beat of this child.
  logic head_valid, head_ready, buffer_active;
  reduce_pkg::header_t head_header;
  logic [8*Width-1:0] head_data;

  reduce_buffer #(
    .Bits   (HeaderBits + 8 * Width),
    .Entries(Slots * (SlotBytes / Width))
  ) u_buffer (
    .clk_i,
    .rst_ni,
    .in_valid_i (operand_valid_i),
    .in_ready_o (operand_ready_o),
    .in_data_i  ({operand_header_i, operand_data_i}),
    .out_valid_o(head_valid),
    .out_ready_i(head_ready),
    .out_data_o ({head_header, head_data}),
    .active_o   (buffer_active)
  );

  // It pairs with the oldest beat from upstream, and both are registered before any arithmetic.
  logic pair_valid, pair_ready, partner_valid;
  reduce_pkg::header_t pair_header;

  assign partner_valid = first_i || upstream_valid_i;
  assign pair_valid = head_valid && partner_valid;
  assign head_ready = pair_ready && partner_valid;
  assign upstream_ready_o = pair_ready && head_valid && !first_i;

  reduce_header_check #(.Width(Width)) u_check (
    .first_i,
    .operand_i (head_header),
    .upstream_i(upstream_header_i),
    .header_o  (pair_header)
  );

  logic held_valid, held_ready, held_first;
  reduce_pkg::header_t held_header;
  logic [8*Width-1:0] held_operand;
  logic [32*Width-1:0] held_partial;

  reduce_register #(.Bits(1 + HeaderBits + 40 * Width)) u_held (
    .clk_i,
    .rst_ni,
    .in_valid_i (pair_valid),
    .in_ready_o (pair_ready),
    .in_data_i  ({first_i, pair_header, head_data, upstream_data_i}),
    .out_valid_o(held_valid),
    .out_ready_i(held_ready),
    .out_data_o ({held_first, held_header, held_operand, held_partial})
  );

  logic [32*Width-1:0] combined;

  reduce_lanes #(
    .Width     (Width),
    .SliceBytes(SliceBytes)
  ) u_lanes (
    .first_i    (held_first),
    .data_type_i(held_header.data_type),
    .op_i       (held_header.op),
    .bytes_i    (held_valid ? held_header.bytes : 13'd0),
    .operand_i  (held_operand),
    .partial_i  (held_partial),
    .partial_o  (combined)
  );

  // Synthesis is meant to retime these registers back into the arithmetic.
  logic pipe_active;

  reduce_pipe #(
    .Bits  (HeaderBits + 32 * Width),
    .Cycles(Depth - 1)
  ) u_pipe (
    .clk_i,
    .rst_ni,
    .in_valid_i (held_valid),
    .in_ready_o (held_ready),
    .in_data_i  ({held_header, combined}),
    .out_valid_o(downstream_valid_o),
    .out_ready_i(downstream_ready_i),
    .out_data_o ({downstream_header_o, downstream_data_o}),
    .active_o   (pipe_active)
  );

  assign active_o = buffer_active || pipe_active || (first_i && head_valid && pair_ready);

endmodule
