"""Training: (data, model settings, train settings) -> Run."""
