"""Rows, columns, text, matrices, triangles and bars, as SVG for any width. It knows no model."""
