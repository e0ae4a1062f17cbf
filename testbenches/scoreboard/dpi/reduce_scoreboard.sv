// Watches the ports of a reduction engine, and checks each result against Weft's reference model.
// It matches by tag, so the engine may have any latency, and may finish tags in any order. The
// beats of one tag must stay in order. Call check_drained() when the test ends.
module reduce_scoreboard #(
  parameter int unsigned Children = 3,
  parameter int unsigned Width    = 8   // bytes a beat
) (
  input logic                               clk_i,
  input logic                               rst_ni,

  input logic [Children-1:0]                operand_valid_i,
  input logic [Children-1:0]                operand_ready_i,
  input reduce_pkg::header_t [Children-1:0] operand_header_i,
  input logic [Children-1:0][8*Width-1:0]   operand_data_i,

  input logic                               result_valid_i,
  input logic                               result_ready_i,
  input reduce_pkg::header_t                result_header_i,
  input logic [8*Width-1:0]                 result_data_i
);
  import weft_reference_pkg::*;

  typedef struct packed {
    reduce_pkg::header_t header;
    logic [8*Width-1:0]  data;
  } beat_t;

  // Each child's operands that have no result yet, oldest first. Verilator 5.006 mixes up an array
  // of queues whose size is not a power of two.
  beat_t waiting[2**$clog2(Children+1)][$];
  beat_t matched[Children];  // the operands of the result that is being checked
  int results = 0;
  int errors = 0;

  always @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      foreach (matched[child]) waiting[child].delete();
    end else begin
      foreach (matched[child]) begin
        if (operand_valid_i[child] && operand_ready_i[child])
          add_operand(child, {operand_header_i[child], operand_data_i[child]});
      end
      if (result_valid_i && result_ready_i) check_result({result_header_i, result_data_i});
    end
  end

  function automatic void add_operand(int child, beat_t operand);
    waiting[child].push_back(operand);
  endfunction

  function automatic void check_result(beat_t result);
    string fault = match(result.header.tag);
    if (fault == "") fault = header_fault(result.header);
    if (fault == "" && !result.header.error) fault = data_fault(result);
    if (fault != "") report($sformatf("tag %0d: %s", result.header.tag, fault));
    results++;
  endfunction

  function automatic void check_drained();
    foreach (matched[child]) begin
      if (waiting[child].size() != 0)
        report($sformatf("%0d beats of child %0d have no result", waiting[child].size(), child));
    end
  endfunction

  function automatic void report(string fault);
    errors++;
    $error("%s", fault);
  endfunction

  // Moves each child's oldest beat with this tag to `matched`.
  function automatic string match(logic [9:0] tag);
    foreach (matched[child]) begin
      int found[$] = waiting[child].find_first_index(beat) with (beat.header.tag === tag);
      if (found.size() == 0) return $sformatf("a result came before child %0d's operand", child);
      matched[child] = waiting[child][found[0]];
      waiting[child].delete(found[0]);
    end
    return "";
  endfunction

  function automatic string header_fault(reduce_pkg::header_t actual);
    reduce_pkg::header_t expected = matched[0].header;
    int bytes = int'(expected.bytes);
    bit is_bad = expected.error || !reduce_pkg::is_defined(expected.data_type, expected.op);
    if (!is_bad) is_bad = bytes % size_of(data_type_e'(expected.data_type)) != 0;
    is_bad |= bytes == 0 || bytes > Width;
    foreach (matched[child]) is_bad |= matched[child].header != expected;
    if (is_bad) return actual.error === 1'b1 ? "" : "bad operand headers gave no error";
    if (actual === expected) return "";
    return $sformatf("header: expected %h, actual %h", expected, actual);
  endfunction

  function automatic string data_fault(beat_t result);
    data_type_e data_type = data_type_e'(result.header.data_type);
    op_e op = op_e'(result.header.op);
    int size = size_of(data_type);
    for (int lane = 0; lane < int'(result.header.bytes) / size; lane++) begin
      longint unsigned operands[$] = {};
      longint unsigned expected;
      logic [63:0] actual = element(result, lane, size);
      string text = "";
      foreach (matched[child]) operands.push_back(element(matched[child], lane, size));
      expected = reduce_element(data_type, op, operands);
      if (actual === expected) continue;
      foreach (operands[child]) text = {text, " ", hex(operands[child], size)};
      return $sformatf("lane %0d: %s %s of%s: expected %s, actual %s", lane, data_type.name(),
                       op.name(), text, hex(expected, size), hex(actual, size));
    end
    if (result.data >> 8 * result.header.bytes === '0) return "";
    return $sformatf("%h is not zero after %0d bytes", result.data, result.header.bytes);
  endfunction

  function automatic logic [63:0] element(beat_t beat, int lane, int size);
    return 64'(beat.data >> 8 * size * lane) & ~(~64'd0 << 8 * size);
  endfunction

  function automatic string hex(logic [63:0] value, int size);
    string digits = $sformatf("%h", value);
    return digits.substr(16 - 2 * size, 15);
  endfunction

endmodule
