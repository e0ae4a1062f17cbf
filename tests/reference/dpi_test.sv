// The DPI-C package, and the example's scoreboard. reference_test.py runs it, and reads the faults.
module dpi_test;
  import weft_reference_pkg::*;

  reduce_scoreboard #(.Children(2), .Width(8)) board (
    .clk_i(1'b0), .rst_ni(1'b1),
    .operand_valid_i('0), .operand_ready_i('0), .operand_header_i('0), .operand_data_i('0),
    .result_valid_i(1'b0), .result_ready_i(1'b0), .result_header_i('0), .result_data_i('0)
  );

  function automatic logic [95:0] beat(logic [9:0] tag, logic [63:0] data, logic [12:0] bytes = 2,
                                       logic error = 0);
    return {tag, error, 1'b1, bytes, SUM, UINT8, data};
  endfunction

  function automatic void offer(logic [95:0] first, logic [95:0] second);
    board.add_operand(0, first);
    board.add_operand(1, second);
  endfunction

  function automatic void show_reductions();
    longint unsigned elements[$];
    bytes_t operands[$];
    bytes_t operand, result;
    flags_t flags;
    repeat (5000) elements.push_back(64'h3f800000);
    $display("5000 ones: %0h", reduce_element(FP32, SUM, elements));
    for (int i = 0; i < 22; i++) operand.push_back(8'(100 + i));
    repeat (3) operands.push_back(operand);
    result = reduce(UINT16, SUM, operands, flags);
    $write("segment: ");
    foreach (result[i]) $write("%h", result[i]);
    $display;
    void'(reduce(FP8E4M3, SUM, operands, flags));
    $display("invalid %b, overflow %b, inexact %b", flags.invalid, flags.overflow, flags.inexact);
  endfunction

  function automatic void show_tracker();
    chandle tracker = tracker_new('hffffff);
    show_answer(track(tracker, '{psn: 1, psns: 1, window: 8, default: 1}));
    show_answer(track(tracker, '{psn: 'hffffff, psns: 2, accept: 1, completes: 1, default: 0}));
    tracker_free(tracker);
  endfunction

  function automatic void show_answer(tracker_answer_t answer);
    verdict_e verdict = answer.verdict;
    $display("%s: expects %0h, advance %0d, completions %0d, acknowledge %0d", verdict.name(),
             answer.expected, answer.advance, answer.completions, answer.acknowledge);
  endfunction

  function automatic void finish_out_of_order();
    offer(beat(1, 'h0102), beat(2, 'h0a0b));
    offer(beat(2, 'h1010), beat(1, 'h0304));
    offer(beat(1, 'hff01), beat(1, 'h0201));
    offer(beat(3, 0, 9), beat(3, 0, 9));
    board.check_result(beat(3, 'h77, 9, 1));
    board.check_result(beat(2, 'h1a1b));
    board.check_result(beat(1, 'h0406));
    board.check_result(beat(1, 'h0102));
    board.check_drained();
  endfunction

  function automatic void break_each_rule();
    repeat (3) offer(beat(4, 'h0102), beat(4, 'h0304));
    board.check_result(beat(4, 'h0506));
    board.check_result(beat(4, 'h010406));
    board.check_result(beat(4, 'h0406, 1));
    offer(beat(5, 0, 1), beat(5, 0, 2));
    board.check_result(beat(5, 0, 1));
    board.add_operand(1, beat(6, 0));
    board.check_result(beat(6, 0));
    board.check_drained();
  endfunction

  initial begin
    bytes_t none[$];
    flags_t flags;
    if ($test$plusargs("no_operands")) void'(reduce(FP32, SUM, none, flags));
    show_reductions();
    show_tracker();
    finish_out_of_order();
    break_each_rule();
    $finish;
  end

endmodule
