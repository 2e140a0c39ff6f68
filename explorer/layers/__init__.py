"""What several models share. plain.py is for reading; stacked.py and backprop.py, for training."""
