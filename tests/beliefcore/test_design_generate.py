from collections import Counter
from fractions import Fraction
from itertools import pairwise, product
from math import prod

import pytest

from beliefcore.design.generate import UnmetSizeError, generate, suggested_size
from beliefcore.errors import InputError
from tests.beliefcore.tables import schema_of


def tally(table):
    """Each possible profile's (h, not-h), from the rows alone."""
    rows = Counter(map(tuple, table.cases().tolist()))
    profiles = product(*(range(len(attribute.levels)) for attribute in table.schema.attributes))
    return {profile: (rows[*profile, 0], rows[*profile, 1]) for profile in profiles}


def level_odds(counts):
    """For each attribute, each level's odds of h."""

    def odds(attribute, level):
        having = [count for profile, count in counts.items() if profile[attribute] == level]
        return Fraction(sum(h for h, _ in having), sum(not_h for _, not_h in having))

    return [[odds(attribute, level) for level in range(top + 1)] for attribute, top in enumerate(max(counts))]


def assert_meets_the_bounds(table, cases):
    """An oracle in exact arithmetic that shares no code with the generator."""
    counts = tally(table)
    all_h, all_not_h = map(sum, zip(*counts.values(), strict=True))
    assert all_h + all_not_h == cases
    assert abs(all_h - all_not_h) <= 2

    mean = Fraction(cases, len(counts))
    assert all(h > 0 and not_h > 0 and abs(h + not_h - mean) <= mean / 3 for h, not_h in counts.values())

    odds, prior = level_odds(counts), Fraction(all_h, all_not_h)
    pairs = []
    for profile, (h, not_h) in counts.items():
        posterior = prior * prod(odds[attribute][level] / prior for attribute, level in enumerate(profile))
        pairs.append((Fraction(h, h + not_h), posterior / (1 + posterior)))
    assert all(abs(observed - formula) <= Fraction(3, 100) for observed, formula in pairs)
    for (observed, formula), (next_observed, next_formula) in pairwise(sorted(pairs)):
        assert next_observed - observed >= Fraction(2, 5 * len(counts))
        assert next_formula > formula

    ratios = sorted(max(levels) / min(levels) for levels in odds)
    assert ratios[0] > 1
    # ln(stronger) ≥ 1.5 ln(weaker), without the logarithms.
    assert all(stronger**2 >= weaker**3 for weaker, stronger in pairwise(ratios))


def test_the_papers_size_succeeds_for_every_seed_and_seeds_differ():
    tables = [generate(schema_of(2, 2, 2), cases=66, seed=seed) for seed in range(300)]
    for table in tables:
        assert_meets_the_bounds(table, 66)
        assert all(6 <= sum(count) <= 11 for count in tally(table).values())
    assert len({table.counts.tobytes() for table in tables}) > 290


@pytest.mark.parametrize(
    ("attributes", "cases"),
    [(2, 24), (2, 101), (3, 60), (3, 67), (3, 999), (4, 160), (4, 333), (5, 600), (5, 1001), (5, 50_000)],
)
def test_other_sizes_meet_the_bounds(attributes, cases):
    for seed in range(10):
        assert_meets_the_bounds(generate(schema_of(*[2] * attributes), cases=cases, seed=seed), cases)


def test_a_million_cases_can_be_made():
    assert_meets_the_bounds(generate(schema_of(2, 2, 2), cases=1_000_000, seed=1), 1_000_000)


@pytest.mark.parametrize(
    "levels", [(2, 2), (2,) * 4, (2,) * 5, (2,) * 6, (3, 2), (3, 3), (2, 8), (4, 3, 2), (3, 3, 3), (8, 8)], ids=str
)
def test_the_suggested_size_works(levels):
    for seed in range(3):
        cases = suggested_size(schema_of(*levels), seed)
        assert_meets_the_bounds(generate(schema_of(*levels), cases=cases, seed=seed), cases)


def test_the_suggestion_for_three_attributes_is_the_papers_size():
    assert suggested_size(schema_of(2, 2, 2), 7) == 66


def test_a_seed_gives_the_same_table_again():
    first, second = (generate(schema_of(2, 3, 2), cases=120, seed=5) for _ in range(2))
    assert tally(first) == tally(second)


def test_the_seed_chooses_the_strongest_attribute_and_its_favourable_level():
    parts = set()
    for seed in range(40):
        odds = level_odds(tally(generate(schema_of(2, 2, 2), cases=66, seed=seed)))
        strongest = max(odds, key=lambda levels: max(levels) / min(levels))
        parts.add((odds.index(strongest), strongest.index(max(strongest))))
    assert parts == set(product(range(3), range(2)))


@pytest.mark.parametrize(
    ("attributes", "cases", "cause"),
    [
        (3, 10, "each with both outcomes"),
        (3, 17, "about equally common"),
        (3, 30, "Profiles are spread apart"),
        (4, 66, "Profiles are spread apart"),
        (5, 200, "Profiles are spread apart"),
        (3, 0, "from 1 to 1,000,000 cases"),
        (3, 1_000_001, "from 1 to 1,000,000 cases"),
    ],
)
def test_a_refusal_names_the_cause_and_a_size_that_works(attributes, cases, cause):
    schema = schema_of(*[2] * attributes)
    with pytest.raises(UnmetSizeError, match=cause) as refusal:
        generate(schema, cases=cases, seed=3)
    suggested = refusal.value.suggested
    assert str(refusal.value).endswith(f" {suggested:,} cases would do.")
    assert_meets_the_bounds(generate(schema, cases=suggested, seed=3), suggested)


@pytest.mark.parametrize(
    ("levels", "seed", "cause"),
    [
        ((8,) * 8, 0, "16,777,216 profiles"),
        ((2,), 0, "2 to 8 attributes, not 1"),
        ((2, 1), 0, "“a1” has 1"),
        ((9, 2), 0, "“a0” has 9"),
        ((2, 2), -1, "seed must be 0 or more"),
    ],
)
def test_what_no_size_could_mend_is_refused(levels, seed, cause):
    with pytest.raises(InputError, match=cause):
        generate(schema_of(*levels), cases=1000, seed=seed)
    with pytest.raises(InputError, match=cause):
        suggested_size(schema_of(*levels), seed)
