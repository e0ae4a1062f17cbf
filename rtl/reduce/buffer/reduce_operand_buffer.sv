// One child's operands, in a queue for each tree. Each 64-bit word is stored with its check bits,
// and the header as one more word. The reader corrects them.
module reduce_operand_buffer #(
  parameter int unsigned Width      = 256,
  parameter int unsigned Trees      = 4,
  parameter int unsigned Entries    = 512,  // for each tree
  parameter int unsigned SliceBytes = 8,
  parameter logic        Injection  = 1'b0
) (
  input  logic                clk_i,
  input  logic                rst_ni,

  input  logic                shared_i,
  input  logic [Trees-1:0]    flush_i,
  output logic [Trees-1:0]    waiting_o,    // holds a beat that the arbiter has not started
  input  logic [Trees-1:0]    start_i,
  input  logic [Trees-1:0]    turn_i,       // read now, for a beat that was started

  input  logic [Trees-1:0]    operand_valid_i,
  output logic [Trees-1:0]    operand_ready_o,
  input  reduce_pkg::header_t operand_header_i,
  input  logic [8*Width-1:0]  operand_data_i,
  input  reduce_pkg::flip_t   operand_flip_i,

  output logic                head_valid_o,
  input  logic                head_ready_i,
  output logic [8*Width+63:0] head_words_o,
  output logic [Width+7:0]    head_checks_o,

  output logic                active_o
);

  localparam int unsigned Words = Width / 8 + 1;
  localparam int unsigned CountBits = $clog2(SliceBytes + 1);

  logic [64*Words-1:0] words, stored_words;
  logic [8*Words-1:0] checks, stored_checks;

  assign words[8*Width+:64] = 64'(operand_header_i);
  assign checks[Width+:8] = reduce_secded_pkg::check_bits(64'(operand_header_i));

  for (genvar slice = 0; slice < Width / SliceBytes; slice++) begin : gen_slice
    reduce_secded_encoder #(.Words(SliceBytes / 8)) u_encoder (
      .valid_i(|operand_valid_i),
      .bytes_i(CountBits'(reduce_pkg::bytes_in_slice(operand_header_i.bytes, 13'(slice),
                                                     13'(SliceBytes)))),
      .data_i (operand_data_i[slice*8*SliceBytes+:8*SliceBytes]),
      .data_o (words[slice*8*SliceBytes+:8*SliceBytes]),
      .check_o(checks[slice*SliceBytes+:SliceBytes])
    );
  end

  always_comb begin
    stored_words = words;
    stored_checks = checks;
    for (int word = 0; word < Words; word++) begin
      if (Injection && operand_flip_i.word == 10'(word)) begin
        stored_words[64*word+:64] = words[64*word+:64] ^ operand_flip_i.data;
        stored_checks[8*word+:8] = checks[8*word+:8] ^ operand_flip_i.check;
      end
    end
  end

  // With one tree, each beat is read as soon as there is room for it.
  reduce_queues #(.Bits(72 * Words), .Trees(Trees), .Entries(Entries)) u_queues (
    .clk_i,
    .rst_ni,
    .flush_i,
    .in_valid_i (operand_valid_i),
    .in_ready_o (operand_ready_o),
    .in_data_i  ({stored_checks, stored_words}),
    .read_i     (shared_i ? turn_i : Trees'(1)),
    .out_valid_o(head_valid_o),
    .out_ready_i(head_ready_i),
    .out_data_o ({head_checks_o, head_words_o}),
    .active_o
  );

  // The arbiter has far to go in its cycle, so it is given a register rather than a comparison.
  for (genvar tree = 0; tree < Trees; tree++) begin : gen_tree
    logic [$clog2(Entries+1)-1:0] count_q;
    logic arrives, waiting_q;

    assign arrives = shared_i && operand_valid_i[tree] && operand_ready_o[tree];
    assign waiting_o[tree] = waiting_q;

    always_ff @(posedge clk_i or negedge rst_ni) begin
      if (!rst_ni) begin
        {count_q, waiting_q} <= '0;
      end else if (flush_i[tree]) begin
        {count_q, waiting_q} <= '0;
      end else if (arrives != start_i[tree]) begin
        count_q <= arrives ? count_q + 1'b1 : count_q - 1'b1;
        waiting_q <= arrives || count_q != 1;
      end
    end
  end

endmodule
