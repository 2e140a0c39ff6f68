"""FiBiNet's pictures."""
