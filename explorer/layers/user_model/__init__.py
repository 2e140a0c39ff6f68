"""A model from a user's own Python file: read, run and checked, with each mistake put to a line."""
