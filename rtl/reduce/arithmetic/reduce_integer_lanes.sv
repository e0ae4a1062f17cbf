// Integer operations on 64-bit words of one, two, four or eight elements, in a pipeline of any
// number of cycles. One adder serves every size and the comparisons too: its carries stop at the
// top bit of each element.
// verilator lint_off WIDTHCONCAT
// verilator lint_off UNUSEDSIGNAL
module reduce_integer_lanes #(
  parameter int unsigned Lanes  = 1,
  parameter int unsigned Cycles = 4
) (
  input  logic                clk_i,
  input  logic [Cycles-1:0]   load_i,   // as in reduce_float_lanes
  input  logic [Lanes-1:0]    used_i,
  input  logic                first_i,  // the result is b_i
  input  logic [3:0]          data_type_i,
  input  logic [2:0]          op_i,
  input  logic [Lanes*64-1:0] a_i,
  input  logic [Lanes*64-1:0] b_i,
  output logic [Lanes-1:0]    used_o,
  output logic [Lanes*64-1:0] result_o
);

  // As in reduce_float_lanes.
  localparam int unsigned Decode = 6;
  localparam int unsigned Add = 28;
  localparam int unsigned Select = 50;
  localparam int unsigned Total = 70;
  localparam int unsigned Period = (Total + Cycles - 1) / Cycles;

  localparam int unsigned StateBits = 12 + 3 * 64;

  function automatic logic [63:0] top_bits(input logic [1:0] log2_size);
    case (log2_size)
      2'd0:    top_bits = {8{8'h80}};
      2'd1:    top_bits = {4{16'h8000}};
      2'd2:    top_bits = {2{32'h8000_0000}};
      default: top_bits = 64'h8000_0000_0000_0000;
    endcase
  endfunction

  function automatic logic [StateBits-1:0] steps(input int unsigned cycle,
                                                 input logic [StateBits-1:0] state);
    logic [63:0] a, b, low, tops, a_is_greater, take_a;
    logic [3:0] data_type;
    logic [2:0] op;
    logic [1:0] size;
    logic first, compares, is_signed;

    {size, is_signed, compares, first, data_type, op, low, b, a} = state;

    if (Decode / Period == cycle) begin
      size = reduce_pkg::log2_size(data_type);
      is_signed = reduce_pkg::is_signed(data_type);
      compares = op == reduce_pkg::OpMin || op == reduce_pkg::OpMax;
    end

    // In a + ~b, a carry reaches the top bit if the bits below it are greater in a.
    tops = top_bits(size);
    if (Add / Period == cycle) low = (a & ~tops) + ((b ^ {64{compares}}) & ~tops);

    if (Select / Period == cycle) begin
      a_is_greater = ((a ^ b) & (is_signed ? b : a)) | (~(a ^ b) & low);
      for (int index = 0; index < 8; index++) begin
        take_a[8*index+:8] = {8{a_is_greater[{3'(index) | ~(3'b111 << size), 3'd7}] ==
                                (op == reduce_pkg::OpMax) && !first}};
      end
      if (first || compares) a = (a & take_a) | (b & ~take_a);
      else if (op == reduce_pkg::OpSum) a = low ^ ((a ^ b) & tops);
      else a = (a & b & {64{op != reduce_pkg::OpXor}}) | ((a ^ b) & {64{op != reduce_pkg::OpAnd}});
    end

    steps = {size, is_signed, compares, first, data_type, op, low, b, a};
  endfunction

  function automatic logic [Lanes*StateBits-1:0] step_lanes(
      input int unsigned cycle, input logic [Lanes*StateBits-1:0] states);
    for (int lane = 0; lane < Lanes; lane++) begin
      step_lanes[lane*StateBits+:StateBits] = steps(cycle, states[lane*StateBits+:StateBits]);
    end
  endfunction

  // What each cycle starts from.
  for (genvar cycle = 0; cycle < Cycles; cycle++) begin : gen_cycle
    logic [Lanes-1:0] used;
    logic [Lanes*StateBits-1:0] held;

    if (cycle == 0) begin : gen_first
      assign used = used_i;

      always_comb begin
        held = 'x;
        if (|used) begin
          for (int lane = 0; lane < Lanes; lane++) begin
            held[lane*StateBits+:StateBits] =
                StateBits'({first_i, data_type_i, op_i, 64'd0, b_i[lane*64+:64], a_i[lane*64+:64]});
          end
        end
      end
    end else begin : gen_register
      always_ff @(posedge clk_i) begin
        if (load_i[cycle]) used <= gen_cycle[cycle-1].used;
        if (load_i[cycle] && |gen_cycle[cycle-1].used) begin
          held <= step_lanes(cycle - 1, gen_cycle[cycle-1].held);
        end
      end
    end
  end

  assign used_o = gen_cycle[Cycles-1].used;

  always_comb begin
    result_o = 'x;
    if (|used_o) begin
      for (int lane = 0; lane < Lanes; lane++) begin
        result_o[lane*64+:64] =
            64'(steps(Cycles - 1, gen_cycle[Cycles-1].held[lane*StateBits+:StateBits]));
      end
    end
  end

endmodule
// verilator lint_on UNUSEDSIGNAL
// verilator lint_on WIDTHCONCAT
