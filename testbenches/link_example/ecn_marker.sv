// Marks one in so many ECN-capable IPv4 packets with Congestion Experienced, and updates the IP
// checksum to match. The ICRC leaves both fields out, so it stays as it is.
module ecn_marker #(
  parameter int unsigned Width = 64  // bytes; at least 26, so that the first beat has the checksum
) (
  input  logic               aclk,
  input  logic               aresetn,
  input  logic [15:0]        every_i,      // 0 marks nothing
  input  logic               plant_bug_i,

  input  logic               s_axis_tvalid,
  output logic               s_axis_tready,
  input  logic [8*Width-1:0] s_axis_tdata,
  input  logic [Width-1:0]   s_axis_tkeep,
  input  logic               s_axis_tlast,

  output logic               m_axis_tvalid,
  input  logic               m_axis_tready,
  output logic [8*Width-1:0] m_axis_tdata,
  output logic [Width-1:0]   m_axis_tkeep,
  output logic               m_axis_tlast
);

  // The offsets of fields in a frame, in bits.
  localparam int unsigned EtherType = 8 * 12;
  localparam int unsigned Ecn       = 8 * 15;
  localparam int unsigned Checksum  = 8 * 24;

  logic               first_q;   // the next beat starts a frame
  logic [15:0]        passed_q;  // capable packets since the last mark
  logic [1:0]         ecn;
  logic               capable, marks;
  logic [16:0]        sum;
  logic [15:0]        checksum;
  logic [8*Width-1:0] data;

  assign ecn     = s_axis_tdata[Ecn+:2];
  assign capable = first_q && s_axis_tdata[EtherType+:16] == 16'h0008 && ^ecn;
  assign marks   = capable && every_i != 0 && passed_q + 16'd1 == every_i;

  // RFC 1624: the new checksum is ~(~old + what the header gained), in ones' complement.
  assign sum      = {1'b0, ~s_axis_tdata[Checksum+:8], ~s_axis_tdata[Checksum+8+:8]} + {15'd0, ~ecn};
  assign checksum = ~(sum[15:0] + {15'd0, sum[16]});

  always_comb begin
    data = s_axis_tdata;
    // The planted bug: while a mark is due, it also sets these bits in later beats.
    if (marks || (plant_bug_i && !first_q && passed_q + 16'd1 == every_i)) data[Ecn+:2] = 2'b11;
    if (marks) data[Checksum+:16] = {checksum[7:0], checksum[15:8]};
  end

  always_ff @(posedge aclk) begin
    if (!aresetn) begin
      first_q  <= 1'b1;
      passed_q <= '0;
    end else if (s_axis_tvalid && s_axis_tready) begin
      first_q <= s_axis_tlast;
      if (capable) passed_q <= marks ? '0 : passed_q + 16'd1;
    end
  end

  axis_pipeline #(.Width(Width)) u_register (
    .aclk, .aresetn,
    .s_axis_tvalid, .s_axis_tready, .s_axis_tdata(data), .s_axis_tkeep, .s_axis_tlast,
    .m_axis_tvalid, .m_axis_tready, .m_axis_tdata, .m_axis_tkeep, .m_axis_tlast
  );

endmodule
