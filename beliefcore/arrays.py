"""Array types, and the tolerance that stands in for exact arithmetic."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

# 0.6/0.4 × 0.4/0.6 is 1 on paper but not in floating point, and a tie must stay a tie.
TOLERANCE = 1e-9


def all_profiles(shape: Sequence[int]) -> Ints:
    """Every combination of levels, a row each, counted like an odometer."""
    return np.indices(shape).reshape(len(shape), -1).T


def apportion(shares: Floats, total: int) -> Ints:
    """Whole numbers in proportion to `shares` that add up to `total` along the last axis."""
    exact = shares / shares.sum(axis=-1, keepdims=True) * total
    whole = np.floor(exact).astype(np.int64)
    place_by_remainder = np.argsort(np.argsort(whole - exact, axis=-1, kind="stable"), axis=-1)
    return whole + (place_by_remainder < total - whole.sum(axis=-1, keepdims=True))
