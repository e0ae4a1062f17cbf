// A first-in first-out queue for each tree, all in one RAM. A beat written at one edge can be read
// at the next, and taken at the one after that.
//
// Each vector has a bit for each tree. At most one is set in in_valid_i, and in read_i.
module reduce_queues #(
  parameter int unsigned Bits    = 8,
  parameter int unsigned Trees   = 1,
  parameter int unsigned Entries = 4   // for each tree
) (
  input  logic             clk_i,
  input  logic             rst_ni,
  input  logic [Trees-1:0] flush_i,

  input  logic [Trees-1:0] in_valid_i,
  output logic [Trees-1:0] in_ready_o,
  input  logic [Bits-1:0]  in_data_i,

  input  logic [Trees-1:0] read_i,      // the queue that fills the output, when that has room
  output logic             out_valid_o,
  input  logic             out_ready_i,
  output logic [Bits-1:0]  out_data_o,

  output logic             active_o     // the empty output fills at the next edge
);

  localparam int unsigned AddressBits = Trees * Entries > 1 ? $clog2(Trees * Entries) : 1;
  localparam int unsigned CountBits = $clog2(Entries + 1);

  logic [Trees-1:0] holds, write, read;
  logic [Trees*AddressBits-1:0] write_addresses, read_addresses;

  assign write = in_valid_i & in_ready_o;
  assign read = !out_valid_o || out_ready_i ? read_i & holds : '0;
  assign active_o = |(read_i & holds) && !out_valid_o;

  for (genvar tree = 0; tree < Trees; tree++) begin : gen_tree
    localparam logic [AddressBits-1:0] First = AddressBits'(tree * Entries);
    localparam logic [AddressBits-1:0] Last = AddressBits'(tree * Entries + Entries - 1);

    logic [AddressBits-1:0] write_address_q, read_address_q;
    logic [CountBits-1:0] count_q;

    assign in_ready_o[tree] = count_q != CountBits'(Entries);
    assign holds[tree] = count_q != '0;
    assign write_addresses[tree*AddressBits+:AddressBits] = write_address_q;
    assign read_addresses[tree*AddressBits+:AddressBits] = read_address_q;

    always_ff @(posedge clk_i or negedge rst_ni) begin
      if (!rst_ni) begin
        {write_address_q, read_address_q, count_q} <= {First, First, CountBits'(0)};
      end else if (flush_i[tree]) begin
        {write_address_q, read_address_q, count_q} <= {First, First, CountBits'(0)};
      end else begin
        if (write[tree]) begin
          write_address_q <= write_address_q == Last ? First : write_address_q + 1'b1;
        end
        if (read[tree]) read_address_q <= read_address_q == Last ? First : read_address_q + 1'b1;
        if (write[tree] != read[tree]) count_q <= write[tree] ? count_q + 1'b1 : count_q - 1'b1;
      end
    end
  end

  function automatic logic [AddressBits-1:0] selected(input logic [Trees*AddressBits-1:0] addresses,
                                                      input logic [Trees-1:0] one_hot);
    selected = '0;
    for (int tree = 0; tree < Trees; tree++) begin
      if (one_hot[tree]) selected = selected | addresses[tree*AddressBits+:AddressBits];
    end
  endfunction

  reduce_ram #(.Bits(Bits), .Entries(Trees * Entries), .AddressBits(AddressBits)) u_ram (
    .clk_i,
    .write_i        (|write),
    .write_address_i(selected(write_addresses, in_valid_i)),
    .write_data_i   (in_data_i),
    .read_i         (|read),
    .read_address_i (selected(read_addresses, read_i)),
    .read_data_o    (out_data_o)
  );

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) out_valid_o <= 1'b0;
    else out_valid_o <= |read || (out_valid_o && !out_ready_i);
  end

endmodule
