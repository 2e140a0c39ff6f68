"""Data sets: synthetic worlds, real data and the tables that people bring."""
