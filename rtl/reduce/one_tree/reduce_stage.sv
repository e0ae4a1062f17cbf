// A stage for one tree, whose partial results are plain FP32. A user's own stage has these ports.
//
// No output depends combinationally on an input other than first_i.
module reduce_stage #(
  parameter int unsigned Width      = 256,  // bytes a beat: a power of two from 8 to SlotBytes
  parameter int unsigned Depth      = 4,    // at least 1
  parameter int unsigned Slots      = 32,
  parameter int unsigned SlotBytes  = 4096,
  parameter int unsigned SliceBytes = 8     // see reduce_shared_engine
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

  // verilator lint_off PINCONNECTEMPTY
  reduce_shared_stage #(
    .Width       (Width),
    .Depth       (Depth),
    .Trees       (1),
    .Slots       (Slots),
    .SlotBytes   (SlotBytes),
    .SliceBytes  (SliceBytes),
    .Injection   (1'b0),
    .Fp32Partials(1'b1)
  ) u_stage (
    .shared_i           (1'b0),
    .flush_i            (1'b0),
    .waiting_o          (),
    .start_i            (1'b0),
    .turn_i             (1'b0),
    .turn_o             (),
    .operand_flip_i     ((reduce_pkg::FlipBits)'(0)),
    .upstream_status_i  ((reduce_pkg::StatusBits)'(0)),
    .downstream_status_o(),
    .*
  );
  // verilator lint_on PINCONNECTEMPTY

endmodule
