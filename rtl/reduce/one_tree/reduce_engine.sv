// The engine for one tree, with no registers. These are the least ports that an engine can have.
module reduce_engine #(
  parameter int unsigned Children   = 8,
  parameter int unsigned Width      = 256,  // bytes a beat: a power of two from 8 to SlotBytes
  parameter int unsigned Depth      = 4,    // cycles that each child's stage adds: at least 1
  parameter int unsigned Slots      = 32,   // segments that each child's buffer holds
  parameter int unsigned SlotBytes  = 4096,
  parameter int unsigned SliceBytes = 8,    // see reduce_shared_engine
  parameter logic [13:0] Types      = reduce_pkg::AllTypes
) (
  input  logic                                       clk_i,
  input  logic                                       rst_ni,

  // Child 0 is in the lowest bits of each of these.
  input  logic [Children-1:0]                        operand_valid_i,
  output logic [Children-1:0]                        operand_ready_o,
  input  logic [Children*reduce_pkg::HeaderBits-1:0] operand_header_i,
  input  logic [Children*8*Width-1:0]                operand_data_i,

  output logic                                       result_valid_o,
  input  logic                                       result_ready_i,
  output reduce_pkg::header_t                        result_header_o,
  output logic [8*Width-1:0]                         result_data_o,

  // While this is low and no port has a handshake, the clock may be stopped.
  output logic                                       active_o
);

  // verilator lint_off PINCONNECTEMPTY
  reduce_shared_engine #(
    .Children  (Children),
    .Width     (Width),
    .Depth     (Depth),
    .Trees     (1),
    .Slots     (Slots),
    .SlotBytes (SlotBytes),
    .Types     (Types),
    .Injection (1'b0),
    .SliceBytes(SliceBytes)
  ) u_engine (
    .psel_i         (1'b0),
    .penable_i      (1'b0),
    .pwrite_i       (1'b0),
    .paddr_i        (12'd0),
    .pwdata_i       (32'd0),
    .prdata_o       (),
    .interrupt_o    (),
    .operand_flip_i ((Children * reduce_pkg::FlipBits)'(0)),
    .pause_i        (1'b0),
    .result_status_o(),
    .*
  );
  // verilator lint_on PINCONNECTEMPTY

endmodule
