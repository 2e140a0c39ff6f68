"""The lecture and the lab."""
