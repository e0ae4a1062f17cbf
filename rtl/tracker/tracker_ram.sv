// A RAM with one write port and one registered read port. A read at the edge that writes its
// address gets the new data from a forwarding register, whatever the RAM does on such a collision.
module tracker_ram #(
  parameter int unsigned Bits        = 8,
  parameter int unsigned Entries     = 4,
  parameter int unsigned AddressBits = 2
) (
  input  logic                   clk_i,

  input  logic                   read_i,
  input  logic [AddressBits-1:0] read_address_i,
  output logic [Bits-1:0]        read_data_o,

  input  logic                   write_i,
  input  logic [AddressBits-1:0] write_address_i,
  input  logic [Bits-1:0]        write_data_i
);

  logic [Bits-1:0] ram_q[Entries];
  logic [Bits-1:0] read_q, written_q;
  logic forward_q;

  always_ff @(posedge clk_i) begin
    if (read_i) read_q <= ram_q[read_address_i];
    if (write_i) ram_q[write_address_i] <= write_data_i;
    written_q <= write_data_i;
    forward_q <= write_i && write_address_i == read_address_i;
  end

  assign read_data_o = forward_q ? written_q : read_q;

endmodule
