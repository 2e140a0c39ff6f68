"""What one process holds for all its visitors: training, finished runs, memory and rooms."""
