"""What a study is about: attributes, an outcome, and how often each profile had that outcome."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from beliefcore.arrays import Floats, Ints

H, NOT_H = 0, 1


@dataclass(frozen=True)
class Variable:
    name: str
    levels: tuple[str, ...]


@dataclass(frozen=True)
class Schema:
    """The attributes and the outcome, whose first level is h.

    A profile is one level number per attribute. Arrays with a "levels" axis list
    the first attribute's levels, then the second's, and so on.
    """

    attributes: tuple[Variable, ...]
    outcome: Variable

    @cached_property
    def spans(self) -> list[slice]:
        """Where each attribute's levels lie on a levels axis."""
        edges = accumulate((len(attribute.levels) for attribute in self.attributes), initial=0)
        return [slice(start, stop) for start, stop in pairwise(edges)]

    @property
    def level_count(self) -> int:
        return self.spans[-1].stop

    def level_indices(self, profiles: Ints) -> Ints:
        """(profiles, attributes) level numbers as positions on a levels axis."""
        return profiles + np.array([span.start for span in self.spans], dtype=np.int64)

    def membership(self, profiles: Ints) -> Floats:
        """A (levels, profiles) matrix with 1 where the profile has the level."""
        matrix = np.zeros((self.level_count, len(profiles)))
        matrix[self.level_indices(profiles).T, np.arange(len(profiles))] = 1
        return matrix


@dataclass(frozen=True, eq=False)
class CaseBase:
    """The distinct `profiles` (profiles, attributes), and their `counts` of h and not-h (profiles, 2)."""

    schema: Schema
    profiles: Ints
    counts: Ints

    @classmethod
    def from_cases(cls, schema: Schema, cases: NDArray[np.signedinteger]) -> Self:
        """Tally rows of level numbers: one column per attribute, then the outcome."""
        profiles, profile_of_case = distinct_rows(cases[:, :-1])
        counts = np.bincount(2 * profile_of_case + cases[:, -1], minlength=2 * len(profiles))
        return cls(schema, profiles.astype(np.int64), counts.reshape(-1, 2))

    def cases(self) -> Ints:
        """One row per case, as `from_cases` takes them."""
        cells = np.column_stack([self.profiles.repeat(2, axis=0), np.tile([H, NOT_H], len(self.profiles))])
        return cells.repeat(self.counts.ravel(), axis=0)

    def counts_of(self, profiles: Ints) -> Ints:
        """The counts of h and not-h for any profiles, with zeros for those that have no cases."""
        distinct, row = distinct_rows(np.concatenate([self.profiles, profiles]))
        counts = np.zeros((len(distinct), 2), dtype=np.int64)
        counts[row[: len(self.profiles)]] = self.counts
        return counts[row[len(self.profiles) :]]

    @cached_property
    def level_counts(self) -> Floats:
        """(levels, 2): how many cases with each level were h and not-h."""
        counts = np.zeros((self.schema.level_count, 2))
        for column in self.schema.level_indices(self.profiles).T:
            np.add.at(counts, column, self.counts)
        return counts


def distinct_rows(rows: Ints) -> tuple[Ints, Ints]:
    """Like `np.unique(axis=0)`, which is many times slower on a million rows."""
    order = np.lexsort(rows.T[::-1])
    ordered = rows[order]
    is_new = np.ones(len(rows), dtype=np.bool_)
    is_new[1:] = (ordered[1:] != ordered[:-1]).any(axis=1)
    inverse = np.empty(len(rows), dtype=np.int64)
    inverse[order] = is_new.cumsum() - 1
    return ordered[is_new], inverse
