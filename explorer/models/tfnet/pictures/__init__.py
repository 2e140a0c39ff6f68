"""TFNet's pictures."""
