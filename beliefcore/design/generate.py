"""A case base made to Schocken and Wang's constraints, the same for the same seed."""

import math

import numpy as np

from beliefcore.arrays import all_profiles
from beliefcore.cases import CaseBase, Schema
from beliefcore.design import bounds
from beliefcore.design.constraints import check, possible_profiles
from beliefcore.design.search import search
from beliefcore.errors import InputError

ATTRIBUTES = LEVELS = range(2, 9)
MAX_PROFILES = 256
# Beyond this many profiles a failed search is slow, so the sizes tried lie further apart.
FEW_PROFILES = 32


class UnmetSizeError(InputError):
    """The number of cases will not do. With the same schema and seed, `suggested` does."""

    def __init__(self, reason: str, suggested: int) -> None:
        super().__init__(reason, suggested)
        self.reason, self.suggested = reason, suggested

    def __str__(self) -> str:
        return f"{self.reason} {self.suggested:,} cases would do."


def generate(schema: Schema, *, cases: int, seed: int) -> CaseBase:
    """A table that meets every constraint, or an `InputError` that says which fails and what size would do."""
    _require_supported(schema, seed)
    if not 0 < cases <= bounds.MAX_CASES:
        reason = f"A case base has from 1 to {bounds.MAX_CASES:,} cases, not {cases:,}."
        raise UnmetSizeError(reason, suggested_size(schema, seed))
    table, failure = _attempt(schema, cases, seed)
    if table is None:
        raise UnmetSizeError(failure, _working_size(schema, seed, above=cases))
    return table


def suggested_size(schema: Schema, seed: int) -> int:
    """A modest number of cases, though not always the fewest, for which `generate` succeeds with this seed."""
    _require_supported(schema, seed)
    return _working_size(schema, seed, above=0)


def _require_supported(schema: Schema, seed: int) -> None:
    if seed < 0:
        raise InputError(f"The seed must be 0 or more, not {seed}.")
    if len(schema.attributes) not in ATTRIBUTES:
        raise InputError(f"A generated case base has 2 to 8 attributes, not {len(schema.attributes)}.")
    for attribute in schema.attributes:
        if len(attribute.levels) not in LEVELS:
            raise InputError(f"An attribute has 2 to 8 levels, but “{attribute.name}” has {len(attribute.levels)}.")
    if (profiles := possible_profiles(schema)) > MAX_PROFILES:
        raise InputError(
            f"These attributes make {profiles:,} profiles, and at most {MAX_PROFILES} can be spread apart. "
            "Use fewer attributes or levels, or import a table."
        )


def _working_size(schema: Schema, seed: int, *, above: int) -> int:
    """The first of the usual sizes that works, trying those beyond `above` before the rest."""
    for size in sorted(_usual_sizes(possible_profiles(schema)), key=lambda size: size <= above):
        table, failure = _attempt(schema, size, seed)
        if table is not None:
            return size
    raise InputError(
        f"None of the sizes tried, up to {bounds.MAX_CASES:,}, would do: use fewer levels or another seed. {failure}"
    )


def _usual_sizes(profiles: int) -> list[int]:
    # Frequencies 0.4 / profiles apart take about half as many cases per profile as there are profiles.
    sizes = [max(math.ceil(profiles * bounds.PAPER_CASES / bounds.PAPER_PROFILES), profiles**2 // 2)]
    growth = 1.25 if profiles <= FEW_PROFILES else 3
    while sizes[-1] < bounds.MAX_CASES:
        sizes.append(min(math.ceil(sizes[-1] * growth), bounds.MAX_CASES))
    return sizes


def _attempt(schema: Schema, cases: int, seed: int) -> tuple[CaseBase | None, str]:
    """A verified table, or None and the reason."""
    profiles = possible_profiles(schema)
    fewest, most = bounds.count_range(cases, profiles)
    if not fewest * profiles <= cases <= most * profiles:
        return None, (
            f"{profiles} profiles cannot be about equally common, each with both outcomes, in a table of {cases:,}."
        )
    table = _nearest_table(schema, cases, np.random.default_rng(seed))
    unmet = [f"“{item.title}” (wanted: {item.target}; got: {item.achieved})" for item in check(table) if not item.met]
    if unmet:
        return None, f"No table of {cases:,} cases was found. The nearest fails {' and '.join(unmet)}."
    return table, ""


def _nearest_table(schema: Schema, cases: int, rng: np.random.Generator) -> CaseBase:
    # These are drawn first, so that a seed gives the attributes the same parts to play at every size.
    strongest_first = rng.permutation(len(schema.attributes))
    ladder = Schema(tuple(schema.attributes[number] for number in strongest_first), schema.outcome)
    worst_first = [rng.permutation(len(attribute.levels)) for attribute in ladder.attributes]

    rungs = all_profiles([len(levels) for levels in worst_first])
    profiles = np.empty_like(rungs)
    for number, levels, column in zip(strongest_first, worst_first, rungs.T, strict=True):
        profiles[:, number] = levels[column]
    order = np.lexsort(profiles.T[::-1])
    return CaseBase(schema, profiles[order], search(ladder, cases, rng)[order])
