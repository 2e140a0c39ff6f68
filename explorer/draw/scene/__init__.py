"""One model looking at one impression, and the pieces that all pictures of that share."""
