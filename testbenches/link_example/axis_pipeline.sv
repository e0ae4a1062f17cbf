// Passes an AXI4-Stream through registers, unchanged. They all stop while the output waits.
module axis_pipeline #(
  parameter int unsigned Width  = 64,  // bytes
  parameter int unsigned Stages = 1
) (
  input  logic               aclk,
  input  logic               aresetn,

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

  logic [Stages-1:0] valid_q;
  logic [9*Width:0]  beat_q [Stages];

  assign s_axis_tready = m_axis_tready || !m_axis_tvalid;
  assign m_axis_tvalid = valid_q[Stages-1];
  assign {m_axis_tlast, m_axis_tkeep, m_axis_tdata} = beat_q[Stages-1];

  always_ff @(posedge aclk) begin
    if (!aresetn) valid_q <= '0;
    else if (s_axis_tready) valid_q <= valid_q << 1 | Stages'(s_axis_tvalid);
  end

  always_ff @(posedge aclk) begin
    if (s_axis_tready) beat_q[0] <= {s_axis_tlast, s_axis_tkeep, s_axis_tdata};
  end

  for (genvar stage = 1; stage < Stages; stage++) begin : g_stage
    always_ff @(posedge aclk) begin
      if (s_axis_tready) beat_q[stage] <= beat_q[stage-1];
    end
  end

endmodule
