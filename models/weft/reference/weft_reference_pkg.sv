// Weft's reference models, through DPI-C. Give the simulator libweft_reference.so.
// A bad argument ends the simulation with $fatal, and the library's message.
package weft_reference_pkg;

  // The codes of the reduction engine's header.
  typedef enum bit [3:0] {
    FP64, FP32, FP16, BF16, FP8E4M3, FP8E5M2,
    INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, UINT64
  } data_type_e;
  typedef enum bit [2:0] {SUM, MIN, MAX, AND, OR, XOR} op_e;

  typedef byte unsigned bytes_t[$];  // little-endian elements
  typedef struct packed {bit inexact, overflow, invalid;} flags_t;

  // The reorder tracker's. These are the structs of reference.h, whose first field is the lowest.
  typedef enum int unsigned {EXPECTED, EARLY, DUPLICATE, EARLY_DUPLICATE, BEYOND_WINDOW} verdict_e;
  typedef struct packed {
    int unsigned completes, ack_request, accept, window, psns, psn;
  } tracked_packet_t;
  typedef struct packed {
    int unsigned acknowledge, completions, advance, expected;
    verdict_e    verdict;
  } tracker_answer_t;

  import "DPI-C" function string weft_ref_error();
  import "DPI-C" function int weft_ref_size_of(input int data_type, output int bytes);
  import "DPI-C" function int weft_ref_push(input longint unsigned word);
  import "DPI-C" function int weft_ref_pop(input int data_type, input int op, input int bytes,
                                           output longint unsigned result, output int flags);
  import "DPI-C" function int weft_ref_tracker_new(input int unsigned first_psn,
                                                   output chandle tracker);
  import "DPI-C" function int weft_ref_track(input chandle tracker, input tracked_packet_t packet,
                                             output tracker_answer_t answer);
  import "DPI-C" weft_ref_tracker_free = function void tracker_free(input chandle tracker);

  function automatic void weft_ref_check(int status);
    if (status != 0) $fatal(1, "weft_reference_pkg: %s", weft_ref_error());
  endfunction

  // The bytes in one element.
  function automatic int size_of(data_type_e data_type);
    int bytes;
    weft_ref_check(weft_ref_size_of(int'(data_type), bytes));
    return bytes;
  endfunction

  // Combines one element of each child, given as a bit pattern with zeros above it.
  function automatic longint unsigned reduce_element(data_type_e data_type, op_e op,
                                                     longint unsigned operands[$]);
    longint unsigned result;
    int unused_flags;
    foreach (operands[child]) weft_ref_check(weft_ref_push(operands[child]));
    weft_ref_check(weft_ref_pop(int'(data_type), int'(op), size_of(data_type), result,
                                unused_flags));
    return result;
  endfunction

  // Combines a beat or a segment of each child, and gives the flags that any element raised.
  function automatic bytes_t reduce(data_type_e data_type, op_e op, bytes_t operands[$],
                                    output flags_t flags);
    bytes_t result = {};
    int length = operands.size() > 0 ? operands[0].size() : 0;
    flags = '0;
    foreach (operands[child]) begin
      if (operands[child].size() != length) $fatal(1, "weft_reference_pkg: lengths differ");
    end
    // At least one word, so that the library sees bad arguments.
    for (int first = 0; first == 0 || first < length; first += 8) begin
      longint unsigned word;
      int raised;
      int bytes = length - first < 8 ? length - first : 8;
      foreach (operands[child]) begin
        word = 0;
        for (int i = 0; i < bytes; i++) word[8*i+:8] = operands[child][first+i];
        weft_ref_check(weft_ref_push(word));
      end
      weft_ref_check(weft_ref_pop(int'(data_type), int'(op), bytes, word, raised));
      flags |= flags_t'(raised);
      for (int i = 0; i < bytes; i++) result.push_back(word[8*i+:8]);
    end
    return result;
  endfunction

  // One connection of the reorder tracker. Give it to tracker_free() in the end.
  function automatic chandle tracker_new(int unsigned first_psn);
    chandle tracker;
    weft_ref_check(weft_ref_tracker_new(first_psn, tracker));
    return tracker;
  endfunction

  function automatic tracker_answer_t track(chandle tracker, tracked_packet_t packet);
    tracker_answer_t answer;
    weft_ref_check(weft_ref_track(tracker, packet, answer));
    return answer;
  endfunction

endpackage
