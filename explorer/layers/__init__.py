"""What several models share. plain.py is for reading; stacked.py is its twin for training."""
