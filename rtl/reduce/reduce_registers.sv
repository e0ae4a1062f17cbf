// Made by scripts/registers from rtl/reduce/registers.toml.
module reduce_registers #(
  parameter int unsigned Trees = 4
) (
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic        psel_i,
  input  logic        penable_i,
  input  logic        pwrite_i,
  input  logic [11:0] paddr_i,
  // verilator lint_off UNUSEDSIGNAL
  input  logic [31:0] pwdata_i,
  // verilator lint_on UNUSEDSIGNAL
  output logic [31:0] prdata_o,

  input  logic [19-1:0]        capabilities_i,
  output logic [1-1:0]         control_o,
  output logic [6-1:0]         interrupts_o,
  output logic [Trees-1:0]     flush_o,
  input  logic [Trees*6-1:0]   status_i,
  output logic [Trees*6-1:0]   status_o,
  input  logic [Trees-1:0]     beats_i,
  input  logic [Trees-1:0]     corrected_i,
  input  logic [Trees-1:0]     uncorrectable_i
);

  logic write;
  assign write = psel_i && penable_i && pwrite_i;

  // CAPABILITIES
  logic capabilities_hit;
  assign capabilities_hit = paddr_i == 12'h000;
  logic [31:0] capabilities_read;
  assign capabilities_read = capabilities_hit ? 32'(capabilities_i) : '0;

  // CONTROL
  logic control_hit;
  assign control_hit = paddr_i == 12'h004;
  logic [1-1:0] control_q;
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) control_q <= '0;
    else control_q <= write && control_hit ? pwdata_i[1-1:0] : control_q;
  end
  assign control_o = control_q;
  logic [31:0] control_read;
  assign control_read = control_hit ? 32'(control_q) : '0;

  // INTERRUPTS
  logic interrupts_hit;
  assign interrupts_hit = paddr_i == 12'h008;
  logic [6-1:0] interrupts_q;
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) interrupts_q <= '0;
    else interrupts_q <= write && interrupts_hit ? pwdata_i[6-1:0] : interrupts_q;
  end
  assign interrupts_o = interrupts_q;
  logic [31:0] interrupts_read;
  assign interrupts_read = interrupts_hit ? 32'(interrupts_q) : '0;

  // FLUSH
  logic flush_hit;
  assign flush_hit = paddr_i == 12'h00c;
  logic [Trees-1:0] flush_q;
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) flush_q <= '0;
    else flush_q <= write && flush_hit ? pwdata_i[Trees-1:0] : '0;
  end
  assign flush_o = flush_q;

  logic [Trees*32-1:0] tree_reads;

  for (genvar tree = 0; tree < Trees; tree++) begin : gen_tree
    // STATUS
    logic status_hit;
    assign status_hit = paddr_i == 12'h040 + 12'(4 * tree);
    logic [6-1:0] status_q;
    always_ff @(posedge clk_i or negedge rst_ni) begin
      if (!rst_ni) status_q <= '0;
      else status_q <= status_q & ~(write && status_hit ? pwdata_i[6-1:0] : '0) | status_i[tree*6+:6];
    end
    assign status_o[tree*6+:6] = status_q;
    logic [31:0] status_read;
    assign status_read = status_hit ? 32'(status_q) : '0;

    // BEATS
    logic beats_hit;
    assign beats_hit = paddr_i == 12'h080 + 12'(4 * tree);
    logic [32-1:0] beats_q;
    always_ff @(posedge clk_i or negedge rst_ni) begin
      if (!rst_ni) beats_q <= '0;
      else beats_q <= beats_q + 32'(beats_i[tree]);
    end
    logic [31:0] beats_read;
    assign beats_read = beats_hit ? 32'(beats_q) : '0;

    // CORRECTED
    logic corrected_hit;
    assign corrected_hit = paddr_i == 12'h0c0 + 12'(4 * tree);
    logic [32-1:0] corrected_q;
    always_ff @(posedge clk_i or negedge rst_ni) begin
      if (!rst_ni) corrected_q <= '0;
      else corrected_q <= corrected_q + 32'(corrected_i[tree]);
    end
    logic [31:0] corrected_read;
    assign corrected_read = corrected_hit ? 32'(corrected_q) : '0;

    // UNCORRECTABLE
    logic uncorrectable_hit;
    assign uncorrectable_hit = paddr_i == 12'h100 + 12'(4 * tree);
    logic [32-1:0] uncorrectable_q;
    always_ff @(posedge clk_i or negedge rst_ni) begin
      if (!rst_ni) uncorrectable_q <= '0;
      else uncorrectable_q <= uncorrectable_q + 32'(uncorrectable_i[tree]);
    end
    logic [31:0] uncorrectable_read;
    assign uncorrectable_read = uncorrectable_hit ? 32'(uncorrectable_q) : '0;

    assign tree_reads[32*tree+:32] = status_read | beats_read | corrected_read | uncorrectable_read;
  end

  logic [31:0] read;

  always_comb begin
    read = capabilities_read | control_read | interrupts_read;
    for (int tree = 0; tree < Trees; tree++) read = read | tree_reads[32*tree+:32];
  end

  // The setup phase reads, so that the access phase has its data from a register.
  always_ff @(posedge clk_i) prdata_o <= read;

endmodule
