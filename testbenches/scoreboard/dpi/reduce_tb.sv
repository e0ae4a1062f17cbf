// Sends random segments through an engine, with random gaps and stalls, under the scoreboard.
module reduce_tb #(
  parameter int unsigned Children = 3,
  parameter int unsigned Width    = 8,
  parameter int unsigned Beats    = 5000
);
  import weft_reference_pkg::*;

  logic clk = 1'b0, rst_n = 1'b0, plant_bug = 1'b0;
  logic [Children-1:0] operand_valid = '0, operand_ready;
  reduce_pkg::header_t [Children-1:0] operand_header;
  logic [Children-1:0][8*Width-1:0] operand_data;
  logic result_valid, result_ready = 1'b0;
  reduce_pkg::header_t result_header;
  logic [8*Width-1:0] result_data;

  buggy_engine #(.Children(Children), .Width(Width)) u_engine (
    .clk_i           (clk),
    .rst_ni          (rst_n),
    .plant_bug_i     (plant_bug),
    .operand_valid_i (operand_valid),
    .operand_ready_o (operand_ready),
    .operand_header_i(operand_header),
    .operand_data_i  (operand_data),
    .result_valid_o  (result_valid),
    .result_ready_i  (result_ready),
    .result_header_o (result_header),
    .result_data_o   (result_data)
  );

  reduce_scoreboard #(.Children(Children), .Width(Width)) u_scoreboard (
    .clk_i           (clk),
    .rst_ni          (rst_n),
    .operand_valid_i (operand_valid),
    .operand_ready_i (operand_ready),
    .operand_header_i(operand_header),
    .operand_data_i  (operand_data),
    .result_valid_i  (result_valid),
    .result_ready_i  (result_ready),
    .result_header_i (result_header),
    .result_data_i   (result_data)
  );

  reduce_pkg::header_t headers[Beats];
  logic [8*Width-1:0] data[Beats][Children];

  // Segments have one to four beats, of which the last may be partial. Most are sums.
  function automatic void make_headers();
    reduce_pkg::header_t header = '0;
    int left = 0;
    foreach (headers[beat]) begin
      int size;
      if (left == 0) begin
        left = $urandom_range(4, 1);
        header.tag++;
        header.data_type = 4'($urandom_range(int'(UINT64)));
        header.op = 3'($urandom_range(reduce_pkg::is_float(header.data_type) ? 2 : 5));
        if ($urandom_range(1) == 0) header.op = SUM;
      end
      left--;
      size = size_of(data_type_e'(header.data_type));
      header.last = left == 0 || beat == Beats - 1;
      header.bytes = 13'(header.last ? size * $urandom_range(Width / size, 1) : Width);
      headers[beat] = header;
    end
  endfunction

  // Bytes that the children share bring exponents close, so that sums round and cancel. The corner
  // bytes make zeros, subnormals, infinities and NaNs.
  function automatic void make_data(int beat);
    logic [3:0][7:0] corners = 32'h00_7f_80_ff;
    for (int i = 0; i < Width; i++) begin
      logic [7:0] shared = 8'($urandom);
      for (int child = 0; child < Children; child++) begin
        int unsigned choice = $urandom_range(15);
        data[beat][child][8*i+:8] =
            choice < 4 ? corners[choice] : choice < 8 ? 8'($urandom) : shared;
      end
    end
  endfunction

  initial forever #1 clk = !clk;

  // Each child goes at its own pace, and holds a beat until it is taken.
  int sent[Children] = '{default: 0};
  always @(posedge clk) begin
    result_ready <= $urandom_range(3) != 0;
    foreach (sent[child]) begin
      if (rst_n && (!operand_valid[child] || operand_ready[child])) begin
        automatic bit sends = sent[child] < Beats && $urandom_range(3) != 0;
        operand_valid[child] <= sends;
        if (sends) begin
          operand_header[child] <= headers[sent[child]];
          operand_data[child] <= data[sent[child]][child];
          sent[child]++;
        end
      end
    end
  end

  int silent = 0;
  initial begin
    if (!$value$plusargs("plant_bug=%b", plant_bug)) plant_bug = 1'b0;
    make_headers();
    foreach (headers[beat]) make_data(beat);
    repeat (2) @(negedge clk);
    rst_n = 1'b1;
    // The test ends once the engine has been silent for long, so that it sees a stray result too.
    while (silent < 1000 && u_scoreboard.results <= Beats) begin
      @(negedge clk);
      silent = result_valid ? 0 : silent + 1;
    end
    u_scoreboard.check_drained();
    if (u_scoreboard.errors != 0 || u_scoreboard.results != Beats)
      $fatal(1, "FAILED: %0d errors, %0d results", u_scoreboard.errors, u_scoreboard.results);
    $display("PASSED: %0d beats match the reference", u_scoreboard.results);
    $finish;
  end

endmodule
