// One queue of reduce_queues, for a stage that serves one tree.
module reduce_buffer #(
  parameter int unsigned Bits    = 8,
  parameter int unsigned Entries = 4
) (
  input  logic            clk_i,
  input  logic            rst_ni,

  input  logic            in_valid_i,
  output logic            in_ready_o,
  input  logic [Bits-1:0] in_data_i,

  output logic            out_valid_o,
  input  logic            out_ready_i,
  output logic [Bits-1:0] out_data_o,

  output logic            active_o      // the empty output fills at the next edge
);

  reduce_queues #(.Bits(Bits), .Entries(Entries)) u_queues (.flush_i(1'b0), .read_i(1'b1), .*);

endmodule
