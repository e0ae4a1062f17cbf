// For tests, and not for synthesis: stores each frame, and does as its straps say to every so many.
/* verilator lint_off BLKSEQ */
module meddler #(
  parameter int Width = 256
) (
  input  logic               clk,
  input  logic               rst,
  input  logic [4:0]         action_i,
  input  logic [15:0]        every_i,
  input  logic [15:0]        offset_i,  // of the byte that Flip changes
  input  logic [7:0]         mask_i,    // the bits that it inverts
  input  logic               seal_i,    // and then makes RoCE's IP checksum and ICRC good
  input  logic [19:0]        delay_i,   // cycles for which every frame is kept
  input  logic               log_i,     // prints each frame that goes in or out

  input  logic               s_axis_tvalid,
  output logic               s_axis_tready,
  input  logic [8*Width-1:0] s_axis_tdata,
  input  logic [Width-1:0]   s_axis_tkeep,
  input  logic               s_axis_tlast,

  output logic               m_axis_tvalid,
  input  logic               m_axis_tready,
  output logic [8*Width-1:0] m_axis_tdata,
  output logic [Width-1:0]   m_axis_tkeep,
  output logic               m_axis_tlast
);

  localparam logic [4:0] Drop = 1, Duplicate = 2, Overtake = 3, Flip = 4, Truncate = 5, Hang = 6,
                         Unsteady = 7, Sparse = 8, Endless = 9, Fatal = 10;
  localparam int Slots = 256, Longest = 9216, Ip = 14;

  logic [7:0] store [Slots*Longest];
  int         lengths [Slots], due [Slots];
  int         order [$];  // the slots that are to go out
  int         frames, filled, sent, cycle;

  function automatic void print(string side, int slot);
    $write("%s ", side);
    for (int n = 0; n < lengths[slot]; n++) $write("%02x", store[slot*Longest+n]);
    $write("\n");
  endfunction

  function automatic void seal(int base, int length);
    logic [31:0] sum = 0, crc = '1;
    for (int n = 0; n < 20; n += 2) if (n != 10) sum += {16'd0, store[base+Ip+n], store[base+Ip+n+1]};
    repeat (2) sum = (sum & 'hffff) + (sum >> 16);
    {store[base+Ip+10], store[base+Ip+11]} = ~sum[15:0];
    for (int n = -8; n < length - Ip - 4; n++) begin
      crc ^= n < 0 || n inside {1, 8, 10, 11, 26, 27, 32} ? 'hff : {24'd0, store[base+Ip+n]};
      repeat (8) crc = crc >> 1 ^ (crc[0] ? 'hedb88320 : 0);
    end
    for (int n = 0; n < 4; n++) store[base+length-4+n] = ~crc[8*n+:8];
  endfunction

  function automatic void finish_frame(int slot, logic [4:0] action);
    lengths[slot] = filled;
    due[slot] = cycle + int'(delay_i);
    if (log_i) print("in", slot);
    if (action == Flip) store[slot*Longest+int'(offset_i)] ^= mask_i;
    if (action == Flip && seal_i) seal(slot * Longest, filled);
    if (action == Truncate) lengths[slot]--;
    if (action == Fatal) $fatal(1, "the meddler gives up");
    if (action == Overtake && sent == 0) order.push_front(slot);
    else if (action != Drop) order.push_back(slot);
    if (action == Duplicate) order.push_back(slot);
  endfunction

  function automatic logic [4:0] action_for(int frame);
    return frame % int'(every_i) == 0 ? action_i : 0;
  endfunction

  always @(posedge clk) begin
    int slot;
    cycle++;
    if (rst) begin
      {frames, filled, sent, cycle} = 0;
      {s_axis_tready, m_axis_tvalid} <= 0;
    end else begin
      if (s_axis_tvalid && s_axis_tready) begin
        slot = frames % Slots;
        for (int n = 0; n < Width && s_axis_tkeep[n]; n++) begin
          store[slot*Longest+filled] = s_axis_tdata[8*n+:8];
          filled++;
        end
        if (s_axis_tlast) begin
          frames++;
          finish_frame(slot, action_for(frames));
          filled = 0;
        end
      end
      s_axis_tready <= order.size() < Slots / 2 && action_for(frames + 1) != Hang;

      if (m_axis_tvalid && !m_axis_tready) begin
        if (action_i == Unsteady) m_axis_tdata <= ~m_axis_tdata;
      end else if (order.size() > 0 && due[order[0]] <= cycle) begin
        slot = order[0];
        for (int n = 0; n < Width; n++) begin
          m_axis_tdata[8*n+:8] <= store[slot*Longest+sent+n];
          m_axis_tkeep[n] <= (sent + n < lengths[slot] || action_i == Endless) &&
                             !(action_i == Sparse && n == 5);
        end
        sent += Width;
        m_axis_tvalid <= 1;
        m_axis_tlast <= sent >= lengths[slot] && action_i != Endless;
        if (sent >= lengths[slot]) begin
          if (log_i) print("out", slot);
          sent = 0;
          slot = order.pop_front();
        end
      end else begin
        m_axis_tvalid <= 0;
      end
    end
  end

endmodule
