// A techmap rule that makes each adder and comparator a Brent-Kung tree of multiplexers: a group of
// bits that propagates passes on the carry from below, and any other gives its own. Yosys's own
// tree has two gates for each of these multiplexers.
module \$alu (A, B, CI, BI, X, Y, CO);
  parameter A_SIGNED = 0, B_SIGNED = 0, A_WIDTH = 1, B_WIDTH = 1, Y_WIDTH = 1;

  input [A_WIDTH-1:0] A;
  input [B_WIDTH-1:0] B;
  input CI, BI;
  output [Y_WIDTH-1:0] X, Y, CO;

  wire _TECHMAP_FAIL_ = A_SIGNED || B_SIGNED;
  wire [1023:0] _TECHMAP_DO_ = "proc; opt -fast";
  wire [Y_WIDTH-1:0] a = A, b = B;
  reg [Y_WIDTH-1:0] propagates, carry;
  integer span, n;

  always @* begin
    propagates = X;
    carry = a;
    carry[0] = X[0] ? CI : carry[0];
    for (span = 1; span < Y_WIDTH; span = 2 * span) begin
      for (n = 2 * span - 1; n < Y_WIDTH; n = n + 2 * span) begin
        carry[n] = propagates[n] ? carry[n-span] : carry[n];
        propagates[n] = propagates[n] & propagates[n-span];
      end
    end
    for (span = 2 ** $clog2(Y_WIDTH); span > 0; span = span / 2) begin
      for (n = 3 * span - 1; n < Y_WIDTH; n = n + 2 * span) begin
        carry[n] = propagates[n] ? carry[n-span] : carry[n];
      end
    end
  end

  assign X = a ^ b ^ {Y_WIDTH{BI}};
  assign Y = X ^ {carry, CI};
  assign CO = carry;
endmodule
