"""Sets simulated jobs beside published runs of training and of DeepEP."""
