// The exit that ends a cascade of reduce_stage, or of a user's own stages.
//
// No output depends combinationally on an input.
module reduce_exit #(
  parameter int unsigned Width      = 256,
  parameter int unsigned SliceBytes = 8     // see reduce_shared_engine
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

  // verilator lint_off PINCONNECTEMPTY
  reduce_shared_exit #(
    .Width       (Width),
    .Trees       (1),
    .SliceBytes  (SliceBytes),
    .Fp32Partials(1'b1)
  ) u_exit (
    .shared_i         (1'b0),
    .turn_i           (1'b0),
    .upstream_status_i((reduce_pkg::StatusBits)'(0)),
    .result_status_o  (),
    .*
  );
  // verilator lint_on PINCONNECTEMPTY

endmodule
