package tracker_pkg;

  // The values of verdict_o.
  localparam logic [2:0] Expected = 3'd0;
  localparam logic [2:0] Early = 3'd1;
  localparam logic [2:0] Duplicate = 3'd2;       // behind the expected PSN
  localparam logic [2:0] EarlyDuplicate = 3'd3;  // of an early packet
  localparam logic [2:0] BeyondWindow = 3'd4;
  localparam logic [2:0] Opened = 3'd5;

endpackage
