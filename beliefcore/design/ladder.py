"""The ideal that a generated table starts from: profiles on evenly spaced rungs of log odds.

Attributes are taken strongest first and levels least favourable first, so that counting through
the profiles like an odometer climbs the ladder from the least to the most likely to be h.
"""

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.special import expit

from beliefcore.arrays import Floats, Ints, all_profiles, apportion
from beliefcore.design.bounds import MIN_STRENGTH_RATIO, count_range, min_gap

# The top profile's log odds. Lower crowds the profiles; higher makes the extreme ones too common.
REACH = (1.4, 2.0)
# The ideal clears its bounds by this factor, which leaves room for rounding to whole cases.
HEADROOM = 1.05
# How many cases a rung may start from its ideal count.
SHAKE = 2


def rounded_ideal(levels: list[int], cases: int, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """Each rung's number of h cases and of all cases, near a table of independent attributes."""
    heights = all_profiles(levels) @ _level_steps(levels)
    log_odds = (2 * heights / heights[-1] - 1) * rng.uniform(*REACH)
    # Under independence a profile's shares of h and not-h are in proportion to exp(±log odds / 2).
    shares = np.cosh(log_odds / 2)
    totals = _within_range(apportion(shares, cases), rng)
    # Rounding the running sum keeps the errors from adding up to unbalanced outcomes.
    h = np.diff(np.rint(np.cumsum(totals * _kept_apart(expit(log_odds)))), prepend=0).astype(np.int64)
    return h.clip(1, totals - 1), totals


def _level_steps(levels: list[int]) -> Floats:
    """What one level of each attribute adds: more than all weaker attributes together can."""
    steps: list[float] = []
    height = strength = 0.0
    for count in reversed(levels):
        steps.append(max(height + 1, HEADROOM * MIN_STRENGTH_RATIO * strength / (count - 1)))
        strength = steps[-1] * (count - 1)
        height += strength
    return np.array(steps[::-1])


def _kept_apart(frequencies: Floats) -> Floats:
    """The nearest rising frequencies whose neighbours are far enough apart."""
    ramp = np.arange(len(frequencies)) * min_gap(len(frequencies)) * HEADROOM
    return isotonic_regression(frequencies - ramp).x + ramp


def _within_range(totals: Ints, rng: np.random.Generator) -> Ints:
    """As many cases in all, shaken by a few so that seeds differ, with no rung too rare or too common."""
    cases = int(totals.sum())
    fewest, most = count_range(cases, len(totals))
    totals = (totals + rng.integers(-SHAKE, SHAKE + 1, len(totals))).clip(fewest, most)
    missing = cases - int(totals.sum())
    room = most - totals if missing > 0 else totals - fewest
    return totals + np.sign(missing) * rng.multivariate_hypergeometric(room, abs(missing))
