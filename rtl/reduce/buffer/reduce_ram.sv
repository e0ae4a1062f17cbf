// A RAM with a write port and a registered read port. A chip puts its own macro here.
module reduce_ram #(
  parameter int unsigned Bits        = 8,
  parameter int unsigned Entries     = 4,
  parameter int unsigned AddressBits = 2
) (
  input  logic                   clk_i,
  input  logic                   write_i,
  input  logic [AddressBits-1:0] write_address_i,
  input  logic [Bits-1:0]        write_data_i,
  input  logic                   read_i,
  input  logic [AddressBits-1:0] read_address_i,
  output logic [Bits-1:0]        read_data_o      // held until the next read
);

  logic [Bits-1:0] ram_q[Entries];

  always_ff @(posedge clk_i) begin
    if (read_i) read_data_o <= ram_q[read_address_i];
    if (write_i) ram_q[write_address_i] <= write_data_i;
  end

endmodule
