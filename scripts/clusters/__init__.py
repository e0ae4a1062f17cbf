"""Sets Weft beside sweeps of nccl-tests from real clusters."""
