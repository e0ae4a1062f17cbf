// A first-in first-out queue in a RAM with a registered read port. A beat written at one edge can
// be taken two edges later, and one can be taken at every edge.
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

  localparam int unsigned AddressBits = Entries > 1 ? $clog2(Entries) : 1;
  localparam int unsigned CountBits = $clog2(Entries + 1);
  localparam logic [AddressBits-1:0] LastAddress = AddressBits'(Entries - 1);

  logic [Bits-1:0] ram_q[Entries];
  logic [AddressBits-1:0] write_address_q, read_address_q;
  logic [CountBits-1:0] count_q;
  logic write, read;

  assign in_ready_o = count_q != CountBits'(Entries);
  assign write = in_valid_i && in_ready_o;
  assign read = count_q != '0 && (!out_valid_o || out_ready_i);
  assign active_o = count_q != '0 && !out_valid_o;

  always_ff @(posedge clk_i) begin
    if (read) out_data_o <= ram_q[read_address_q];
    if (write) ram_q[write_address_q] <= in_data_i;
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      write_address_q <= '0;
      read_address_q <= '0;
      count_q <= '0;
      out_valid_o <= 1'b0;
    end else begin
      if (write) write_address_q <= write_address_q == LastAddress ? '0 : write_address_q + 1'b1;
      if (read) read_address_q <= read_address_q == LastAddress ? '0 : read_address_q + 1'b1;
      count_q <= count_q + CountBits'(write) - CountBits'(read);
      out_valid_o <= read || (out_valid_o && !out_ready_i);
    end
  end

endmodule
