"""Vectors on one plane through the origin, so that their directions can be compared."""

import numpy as np


def _pooled(groups: tuple[np.ndarray, ...]) -> np.ndarray:
    """Each group counts alike, however long its vectors."""
    return np.vstack([group / (np.linalg.norm(group) or 1) for group in groups])


def common_plane(*groups: np.ndarray) -> np.ndarray:
    """Axes [d, 2] for groups of vectors [vector, d]. Up to d = 2 they are the model's."""
    d = groups[0].shape[1]
    return np.eye(d, 2) if d <= 2 else np.linalg.svd(_pooled(groups)).Vh[:2].T


def kept_on(axes: np.ndarray, *groups: np.ndarray) -> float:
    """The share of the vectors' squared length that lies on the plane."""
    vectors = _pooled(groups)
    return float(np.square(vectors @ axes).sum() / (np.square(vectors).sum() or 1))
