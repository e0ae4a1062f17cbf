// Round robin: it grants the first request after the one that it granted last.
module reduce_arbiter #(
  parameter int unsigned Requests = 4
) (
  input  logic                clk_i,
  input  logic                rst_ni,
  input  logic [Requests-1:0] request_i,
  output logic [Requests-1:0] grant_o
);

  logic [Requests-1:0] later_q, candidates;

  assign candidates = |(request_i & later_q) ? request_i & later_q : request_i;
  assign grant_o = candidates & -candidates;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) later_q <= '0;
    else if (|request_i) later_q <= candidates ^ -candidates;
  end

endmodule
