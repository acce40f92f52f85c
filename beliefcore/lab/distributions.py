"""Joint distributions of some attributes and an outcome, with their dependence on a dial."""

from dataclasses import dataclass, replace
from functools import cached_property
from string import ascii_lowercase
from typing import Self

import numpy as np

from beliefcore.arrays import Floats, Ints, all_profiles
from beliefcore.cases import Schema, Variable

LIKELIHOODS = (0.1, 0.9)
# If the hidden cause decided every case, most profiles would never turn up and could not be ranked.
HIDDEN_CAUSE_SHARE = 0.9


@dataclass(frozen=True, eq=False)
class Distributions:
    """`joint` is (trials, profiles, 2): each profile's chance together with h, and with not-h."""

    schema: Schema
    profiles: Ints
    joint: Floats
    prior: float

    @cached_property
    def membership(self) -> Floats:
        return self.schema.membership(self.profiles)

    @cached_property
    def levels(self) -> Floats:
        """(trials, levels, 2): the same for each level by itself."""
        return self.membership @ self.joint

    @cached_property
    def independent(self) -> Floats:
        """The joint that has the same `levels`, were the attributes independent given the outcome."""
        outcomes = np.array([self.prior, 1 - self.prior])
        likelihoods, joint = self.levels / outcomes, np.broadcast_to(outcomes, self.joint.shape)
        for level in self.schema.level_indices(self.profiles).T:
            joint = joint * likelihoods[:, level]
        return joint

    def dialled(self, dependence: float) -> Self:
        """From independence at 0 to this joint at 1. Every level's own chances, and so every belief, stay the same."""
        return replace(self, joint=(1 - dependence) * self.independent + dependence * self.joint)

    def information(self) -> Floats:
        """The attributes' mutual information given the outcome, in bits; for more than two, their total correlation."""
        ratios = np.divide(self.joint, self.independent, out=np.ones_like(self.joint), where=self.joint > 0)
        return (self.joint * np.log2(ratios)).sum(axis=(1, 2))


def generated(attributes: int, trials: int, rng: np.random.Generator) -> Distributions:
    """Two-level attributes and a base rate of one half, at the strongest dependence.

    The hidden cause is a point on a line. Given the outcome, each attribute has its first level along a stretch at
    one end of the line or the other, so some attributes go together and some go against each other.
    """
    variables = tuple(Variable(name, ("yes", "no")) for name in ascii_lowercase[:attributes])
    profiles = all_profiles([2] * attributes)
    lengths = rng.uniform(*LIKELIHOODS, size=(attributes, trials, 1, 2))
    starts_the_line = rng.random(lengths.shape) < 0.5
    low, high = np.zeros((trials, len(profiles), 2)), np.ones((trials, len(profiles), 2))
    for levels, length, at_start in zip(profiles.T, lengths, starts_the_line, strict=True):
        cut, is_below = np.where(at_start, length, 1 - length), at_start == (levels == 0)[:, np.newaxis]
        low, high = np.maximum(low, cut * ~is_below), np.minimum(high, np.where(is_below, cut, 1))
    schema = Schema(variables, Variable("outcome", ("h", "not-h")))
    return Distributions(schema, profiles, np.maximum(high - low, 0) / 2, 0.5).dialled(HIDDEN_CAUSE_SHARE)
