tracker_pkg.sv
tracker_ram.sv
tracker_find_first.sv
tracker_count.sv
tracker_window.sv
reorder_tracker.sv
