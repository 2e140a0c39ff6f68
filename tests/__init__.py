"""A regular package, so that the `tests` folder that DeepCTR-Torch installs cannot shadow it."""
