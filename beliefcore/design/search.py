"""A local search that moves cases between the rungs of a ladder until every bound holds.

Each step takes the best of a batch of random moves. Where none helps, the bounds that are still broken
weigh more from then on, which lets the search out of a local minimum (the breakout method).
"""

import numpy as np
from scipy.special import expit

from beliefcore.arrays import Floats, Ints, all_profiles
from beliefcore.cases import Schema
from beliefcore.design import bounds
from beliefcore.design.ladder import rounded_ideal

# The effort is counted in steps, never seconds, so that a seed gives the same table on a slow machine.
MAX_STARTS = 16
# A step costs more the more rungs there are, so long ladders get fewer starts.
RUNGS_OVER_ALL_STARTS = 512
STEPS = 200
MOVES = 192
# Staying off the very edge of a bound lets anyone confirm it in plain floating point.
MARGIN = 1e-7
# Faults are whole numbers of this unit, so that the last bit of a logarithm does not choose between moves.
FAULT_UNIT = 1e-6


def search(schema: Schema, cases: int, rng: np.random.Generator) -> Ints:
    """The (rungs, 2) counts that meet every bound, or else the nearest miss. `schema` is in ladder order."""
    levels = [len(attribute.levels) for attribute in schema.attributes]
    membership = schema.membership(all_profiles(levels))
    nearest, least_fault = np.empty((0, 2), dtype=np.int64), np.inf
    for _ in range(min(MAX_STARTS, RUNGS_OVER_ALL_STARTS // membership.shape[1])):
        h, totals = rounded_ideal(levels, cases, rng)
        faults = _faults(schema, membership, h[None], totals[None])[0]
        weights = np.ones_like(faults)
        for _ in range(STEPS):
            if faults.sum() < least_fault:
                nearest, least_fault = np.column_stack([h, totals - h]), faults.sum()
            if least_fault == 0:
                return nearest
            moved_h, moved_totals = _moves(h, totals, rng)
            moved_faults = _faults(schema, membership, moved_h, moved_totals)
            costs = moved_faults @ weights
            best = costs.argmin()
            if costs[best] >= faults @ weights:
                weights += faults > 0
            if costs[best] <= faults @ weights:
                h, totals, faults = moved_h[best], moved_totals[best], moved_faults[best]
    return nearest


def _moves(h: Ints, totals: Ints, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """Tables in which one rung has given cases to another, both keeping roughly their frequency of h."""
    rungs = len(totals)
    fewest, most = bounds.count_range(int(totals.sum()), rungs)
    giver = rng.integers(rungs, size=MOVES)
    taker = (giver + rng.integers(1, rungs, size=MOVES)) % rungs
    room = np.minimum(totals[giver] - fewest, most - totals[taker])
    given = rng.integers(room + 1)
    pair = np.column_stack([giver, taker])
    pair_totals = totals[pair] + np.column_stack([-given, given])
    # The jitter must reach the next whole case in a small table, and the next gap in a large one.
    jitter = rng.uniform(-1, 1, pair.shape) * np.maximum(1, pair_totals * bounds.min_gap(rungs))
    pair_h = np.rint(h[pair] / totals[pair] * pair_totals + jitter).clip(1, pair_totals - 1)
    moved_h, moved_totals = np.tile(h, (MOVES, 1)), np.tile(totals, (MOVES, 1))
    np.put_along_axis(moved_h, pair, pair_h, axis=1)
    np.put_along_axis(moved_totals, pair, pair_totals, axis=1)
    return moved_h, moved_totals


def _faults(schema: Schema, membership: Floats, h: Ints, totals: Ints) -> Floats:
    """(tables, bounds): how far each table is past each bound, roughly in units of probability."""
    not_h = totals - h
    all_h, all_not_h = h.sum(axis=1, keepdims=True), not_h.sum(axis=1, keepdims=True)
    prior = np.log(all_h / all_not_h)
    log_ratios = np.log((h @ membership.T) / (not_h @ membership.T)) - prior
    formula, observed = expit(prior + log_ratios @ membership), h / totals
    strengths = np.column_stack([log_ratios[:, span.stop - 1] - log_ratios[:, span.start] for span in schema.spans])
    excess = np.hstack(
        [
            np.abs(observed - formula) - bounds.MAX_DEPARTURE,
            -np.diff(formula),
            (bounds.MIN_STRENGTH_RATIO * strengths[:, 1:] - strengths[:, :-1]) / 4,
            bounds.min_gap(h.shape[1]) - np.diff(observed),
            (np.abs(all_h - all_not_h) - bounds.MAX_IMBALANCE - 0.5) / (all_h + all_not_h),
        ]
    )
    return np.ceil(np.maximum(excess + MARGIN, 0) / FAULT_UNIT)
