"""Layout and charts as SVG for any width. Only scene/ knows models and data."""
