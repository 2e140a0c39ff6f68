"""CTR Explorer: see how click-through-rate models cross features."""
