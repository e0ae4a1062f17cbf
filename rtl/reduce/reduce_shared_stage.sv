// One child's link in the cascade. It buffers that child's operands, and combines each beat with
// the partial result of the children before it, in Depth cycles and at one beat a clock.
//
// No output depends combinationally on an input other than first_i and shared_i, but for active_o,
// which turn_i raises.
module reduce_shared_stage #(
  parameter int unsigned Width        = 256,
  parameter int unsigned Depth        = 4,
  parameter int unsigned Trees        = 4,
  parameter int unsigned Slots        = 32,
  parameter int unsigned SlotBytes    = 4096,
  parameter int unsigned SliceBytes   = 8,
  parameter logic [13:0] Types        = reduce_pkg::AllTypes,
  parameter logic        Injection    = 1'b1,
  parameter int unsigned MaxChildren  = 8,     // of the cascade, for the width of its sums
  parameter logic        Fp32Partials = 1'b0,  // the partial results of reduce_stage
  parameter logic        AlwaysFirst  = 1'b0,
  localparam int unsigned PartialBits =
      Width / 8 * reduce_pkg::partial_bits(MaxChildren, Fp32Partials)
) (
  input  logic                   clk_i,
  input  logic                   rst_ni,
  input  logic                   first_i,  // tied high for child 0, whose upstream is tied low

  input  logic                   shared_i,
  input  logic [Trees-1:0]       flush_i,
  output logic [Trees-1:0]       waiting_o,
  input  logic [Trees-1:0]       start_i,

  // A started beat's turn goes down the cascade a cycle ahead of it, to read each buffer in time.
  input  logic [Trees-1:0]       turn_i,
  output logic [Trees-1:0]       turn_o,

  input  logic [Trees-1:0]       operand_valid_i,
  output logic [Trees-1:0]       operand_ready_o,
  input  reduce_pkg::header_t    operand_header_i,
  input  logic [8*Width-1:0]     operand_data_i,
  input  reduce_pkg::flip_t      operand_flip_i,

  input  logic                   upstream_valid_i,
  output logic                   upstream_ready_o,
  input  reduce_pkg::header_t    upstream_header_i,
  input  reduce_pkg::status_t    upstream_status_i,
  input  logic [PartialBits-1:0] upstream_data_i,

  output logic                   downstream_valid_o,
  input  logic                   downstream_ready_i,
  output reduce_pkg::header_t    downstream_header_o,
  output reduce_pkg::status_t    downstream_status_o,
  output logic [PartialBits-1:0] downstream_data_o,

  output logic                   active_o
);

  localparam int unsigned SideBits = reduce_pkg::HeaderBits + reduce_pkg::StatusBits;
  localparam int unsigned Slices = Width / SliceBytes;
  localparam int unsigned SliceBits = PartialBits / Slices;
  localparam int unsigned CountBits = $clog2(SliceBytes + 1);

  logic [Depth*Trees-1:0] turns_q;

  assign turn_o = turns_q[Depth*Trees-1-:Trees];

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) turns_q <= '0;
    else turns_q <= (Depth * Trees)'({turns_q, turn_i});
  end

  // The next beat of this child.
  logic head_valid, head_ready, buffer_active;
  logic [8*Width+63:0] head_words;
  logic [Width+7:0] head_checks;
  reduce_pkg::header_t head_header;
  // verilator lint_off UNUSEDSIGNAL
  logic [65:0] decoded;  // the header's word, under its errors
  // verilator lint_on UNUSEDSIGNAL

  reduce_operand_buffer #(
    .Width     (Width),
    .Trees     (Trees),
    .Entries   (Slots * (SlotBytes / Width)),
    .SliceBytes(SliceBytes),
    .Injection (Injection)
  ) u_buffer (
    .head_valid_o (head_valid),
    .head_ready_i (head_ready),
    .head_words_o (head_words),
    .head_checks_o(head_checks),
    .active_o     (buffer_active),
    .*
  );

  assign decoded = reduce_secded_pkg::decode(head_words[8*Width+:64], head_checks[Width+:8]);

  // If its header is lost, the one from upstream keeps the result's framing.
  assign head_header = decoded[65] && !first_i ? upstream_header_i
                                               : decoded[reduce_pkg::HeaderBits-1:0];

  // It pairs with the oldest beat from upstream.
  logic pair_valid, pair_ready, partner_valid, held_valid;
  logic [Depth-1:0] ready;  // after each register
  reduce_pkg::header_t held_header, held_upstream;
  reduce_pkg::status_t held_status;

  assign partner_valid = first_i || upstream_valid_i;
  assign pair_valid = head_valid && partner_valid;
  assign head_ready = pair_ready && partner_valid;
  assign upstream_ready_o = pair_ready && head_valid && !first_i;

  reduce_register #(.Bits(reduce_pkg::HeaderBits + SideBits)) u_held (
    .clk_i,
    .rst_ni,
    .in_valid_i (pair_valid),
    .in_ready_o (pair_ready),
    .in_data_i  ({head_header, upstream_header_i, upstream_status_i | {decoded[65:64], 3'b000}}),
    .out_valid_o(held_valid),
    .out_ready_i(ready[0]),
    .out_data_o ({held_header, held_upstream, held_status})
  );

  // The header from upstream is there sooner. If it is not this child's, the beat is an error.
  // verilator lint_off UNUSEDSIGNAL
  reduce_pkg::header_t control;
  // verilator lint_on UNUSEDSIGNAL
  logic [PartialBits-1:0] combined;
  logic [Slices-1:0] uncorrectable, corrected, inexact, overflow, invalid;

  assign control = AlwaysFirst || first_i ? head_header : upstream_header_i;

  for (genvar slice = 0; slice < Slices; slice++) begin : gen_slice
    reduce_slice #(
      .Bytes       (SliceBytes),
      .Depth       (Depth),
      .Types       (Types),
      .MaxChildren (MaxChildren),
      .Fp32Partials(Fp32Partials),
      .AlwaysFirst (AlwaysFirst)
    ) u_slice (
      .clk_i,
      .load_i     (Depth'({ready, pair_ready})),
      .valid_i    (pair_valid),
      .first_i,
      .data_type_i(control.data_type),
      .op_i       (control.op),
      .bytes_i    (CountBits'(reduce_pkg::bytes_in_slice(control.bytes, 13'(slice),
                                                         13'(SliceBytes)))),
      .operand_i  (head_words[slice*8*SliceBytes+:8*SliceBytes]),
      .check_i    (head_checks[slice*SliceBytes+:SliceBytes]),
      .partial_i  (upstream_data_i[slice*SliceBits+:SliceBits]),
      .errors_o   ({uncorrectable[slice], corrected[slice]}),
      .partial_o  (combined[slice*SliceBits+:SliceBits]),
      .flags_o    ({inexact[slice], overflow[slice], invalid[slice]})
    );
  end

  // The header and the status go along beside the arithmetic.
  logic done_valid, done_ready, delay_active, skid_active;
  reduce_pkg::header_t checked, header, done_header;
  reduce_pkg::status_t status, done_status;

  reduce_header_check #(.Width(Width), .Types(Types)) u_check (
    .first_i,
    .operand_i (held_header),
    .upstream_i(held_upstream),
    .header_o  (checked)
  );

  assign status = held_status | {|uncorrectable, |corrected, 3'b000};

  always_comb begin
    header = checked;
    header.error = checked.error || status.uncorrectable;
  end

  reduce_delay #(.Bits(SideBits), .Cycles(Depth - 1)) u_delay (
    .clk_i,
    .rst_ni,
    .in_valid_i (held_valid),
    .in_data_i  ({header, status}),
    .out_valid_o(done_valid),
    .out_ready_i(done_ready),
    .out_data_o ({done_header, done_status}),
    .ready_o    (ready),
    .active_o   (delay_active)
  );

  reduce_pipe #(.Bits(SideBits + PartialBits), .Cycles(0)) u_skid (
    .clk_i,
    .rst_ni,
    .in_valid_i (done_valid),
    .in_ready_o (done_ready),
    .in_data_i  ({done_header, done_status | {2'b00, |inexact, |overflow, |invalid}, combined}),
    .out_valid_o(downstream_valid_o),
    .out_ready_i(downstream_ready_i),
    .out_data_o ({downstream_header_o, downstream_status_o, downstream_data_o}),
    .active_o   (skid_active)
  );

  assign active_o = buffer_active || delay_active || skid_active ||
                    (first_i && head_valid && pair_ready);

endmodule
