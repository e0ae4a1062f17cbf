// The least that a block can be: one byte wide, with no tkeep, no register and names of its own.
module byte_wire (
  /* verilator lint_off UNUSEDSIGNAL */
  input  logic       core_clock,
  /* verilator lint_on UNUSEDSIGNAL */
  input  logic       core_resetn,

  input  logic       rx_tvalid,
  output logic       rx_tready,
  input  logic [7:0] rx_tdata,
  input  logic       rx_tlast,

  output logic       tx_tvalid,
  input  logic       tx_tready,
  output logic [7:0] tx_tdata,
  output logic       tx_tlast
);

  assign rx_tready = tx_tready && core_resetn;
  assign tx_tvalid = rx_tvalid && core_resetn;
  assign tx_tdata  = rx_tdata;
  assign tx_tlast  = rx_tlast;

endmodule
