// Counts the set bits, and a carry, in two cycles: first in groups, and then over the groups.
module tracker_count #(
  parameter int unsigned Bits = 8  // a power of two
) (
  input  logic                  clk_i,
  input  logic [Bits-1:0]       bits_i,
  input  logic                  carry_i,
  output logic [$clog2(Bits):0] count_o
);

  localparam int unsigned CountBits = $clog2(Bits) + 1;
  localparam int unsigned GroupSize = 1 << (CountBits / 2);  // so both cycles add about as many
  localparam int unsigned Groups = Bits / GroupSize;
  localparam int unsigned PartBits = $clog2(GroupSize) + 1;

  logic [Groups*PartBits-1:0] parts_d, parts_q;
  logic [CountBits-1:0] count_d;
  logic carry_q;

  for (genvar group = 0; group < Groups; group++) begin : gen_group
    assign parts_d[group*PartBits+:PartBits] =
        PartBits'($countones(bits_i[group*GroupSize+:GroupSize]));
  end

  // Synthesis makes a carry-save tree of this sum.
  always_comb begin
    count_d = CountBits'(carry_q);
    for (int group = 0; group < Groups; group++) begin
      count_d = count_d + CountBits'(parts_q[group*PartBits+:PartBits]);
    end
  end

  always_ff @(posedge clk_i) begin
    parts_q <= parts_d;
    carry_q <= carry_i;
    count_o <= count_d;
  end

endmodule
