"""A deck on screen: one player, with a view for the projector and a view for reading."""
