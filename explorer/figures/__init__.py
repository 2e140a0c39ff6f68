"""Figures: numbers and labels in, SVG out. canvas.py is the pen, and theme.py the colours."""
