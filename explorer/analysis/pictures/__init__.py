"""The pictures of the analyses' results."""
