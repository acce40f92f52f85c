"""Diagnostics, proposed profiles and training samples, which serve imported tables."""

import csv
from collections import Counter
from fractions import Fraction
from itertools import product
from math import ceil, floor

import numpy as np
import pytest

from beliefcore.cases import CaseBase, Schema, Variable
from beliefcore.design.diagnostics import Dependence, dependence, describe_profiles
from beliefcore.design.profiles import well_spread
from beliefcore.design.sample import training_sample
from beliefcore.errors import InputError
from tests.beliefcore.tables import case_base_of

pytestmark = pytest.mark.filterwarnings("error")


def table_in(path, attributes, outcome, h):
    rows = list(csv.DictReader(path.read_text().splitlines()))
    variables = tuple(Variable(column, tuple(sorted({row[column] for row in rows}))) for column in attributes)
    cases = [[*(v.levels.index(row[v.name]) for v in variables), int(row[outcome] != h)] for row in rows]
    return CaseBase.from_cases(Schema(variables, Variable(outcome, (h, "other"))), np.array(cases))


def frequencies_of(table, profiles):
    return sorted(Fraction(h, h + not_h) for h, not_h in table.counts_of(profiles).tolist())


def draw(table, size, seed=0, **options):
    return training_sample(table, size, rng=np.random.default_rng(seed), **options)


def test_profiles_are_described_in_the_order_asked():
    table = case_base_of([(6, 2), (1, 3), (3, 3)])
    found = describe_profiles(table, np.array([[1, 1], [0, 1], [0, 0], [1, 0]]))
    assert [(s.profile, s.h, s.not_h, s.observed, s.gold_rank, s.thin) for s in found] == [
        ((1, 1), 0, 0, None, None, True),
        ((0, 1), 1, 3, 0.25, 3, True),
        ((0, 0), 6, 2, 0.75, 1, False),
        ((1, 0), 3, 3, 0.5, 2, False),
    ]
    # The prior odds are 10/8, the first attribute's levels have odds 7/5 and 1, and the second's 9/5 and 1/3.
    odds = [first * second * 8 / 10 for first, second in [(1, 1 / 3), (7 / 5, 1 / 3), (7 / 5, 9 / 5), (1, 9 / 5)]]
    assert [s.formula for s in found] == pytest.approx([value / (1 + value) for value in odds])


def test_an_interaction_is_invisible_to_the_formula():
    table = case_base_of([(9, 1), (1, 9), (1, 9), (9, 1)])
    assert dependence(table) == Dependence(pytest.approx(0.4), pytest.approx(0.4), None, same_order=False)
    assert [s.gold_rank for s in describe_profiles(table, table.profiles)] == [1.5, 3.5, 3.5, 1.5]
    assert [s.gold_rank for s in describe_profiles(table, table.profiles, gold="independent")] == [2.5] * 4


def test_an_independent_table_has_no_gap():
    table = case_base_of([(12, 1), (4, 3), (3, 4), (1, 12)])
    assert dependence(table) == Dependence(pytest.approx(0), pytest.approx(0), 1, same_order=True)


def test_the_mean_gap_weighs_the_chosen_profiles_by_their_cases():
    table = case_base_of([(6, 2), (1, 3), (3, 3)])
    gaps = [abs(s.observed - s.formula) for s in describe_profiles(table, table.profiles)]
    assert dependence(table).mean_gap == pytest.approx((8 * gaps[0] + 4 * gaps[1] + 6 * gaps[2]) / 18)
    assert dependence(table, np.array([[0, 1], [1, 1]])).mean_gap == pytest.approx(gaps[1])


def test_what_is_undefined_is_none():
    one_outcome = case_base_of([(3, 0), (2, 0)])
    assert dependence(one_outcome) == Dependence()
    found = describe_profiles(one_outcome, one_outcome.profiles, gold="independent")
    assert [(s.observed, s.formula, s.gold_rank) for s in found] == [(1, None, None)] * 2
    table, unseen = case_base_of([(3, 1), (1, 2)]), np.array([[1, 1]])
    assert dependence(table, unseen) == Dependence()
    assert describe_profiles(table, unseen)[0].gold_rank is None


def test_titanic_had_no_children_in_the_crew(shared):
    table = table_in(shared / "data/cases/titanic.csv", ["status", "age", "sex"], "survived", "yes")
    found = describe_profiles(table, np.array(list(product(range(4), range(2), range(2)))))
    assert [s.profile for s in found if s.gold_rank is None] == [(0, 1, 0), (0, 1, 1)]
    assert sum(s.cases for s in found) == 2201
    assert dependence(table).largest_gap > 0.3


def test_proposed_profiles_step_evenly_through_the_frequencies():
    table = case_base_of([(h, 24 - h) for h in range(25)], levels=(5, 5))
    picked = well_spread(table, 5)
    assert frequencies_of(table, picked) == [Fraction(n, 4) for n in range(5)]
    assert picked.tolist() == sorted(picked.tolist())


def test_thin_and_tied_profiles_are_the_last_resort():
    table = case_base_of([(1, 0), (0, 2), (8, 2), (4, 1), (7, 3), (2, 8)], levels=(3, 2))
    assert frequencies_of(table, well_spread(table, 3)) == [Fraction(n, 10) for n in (2, 7, 8)]
    assert well_spread(table, 4).tolist() == table.profiles[2:].tolist()
    assert well_spread(table, 5).tolist() == table.profiles[1:].tolist()
    assert well_spread(table, 16).tolist() == table.profiles.tolist()


def test_equally_good_profiles_are_chosen_to_cover_the_levels():
    picked = well_spread(case_base_of([(5, 5)] * 64, levels=(4, 4, 4)), 4)
    assert [set(column) for column in picked.T.tolist()] == [{0, 1, 2, 3}] * 3


def test_one_profile_is_no_ranking():
    with pytest.raises(InputError, match="at least 2"):
        well_spread(case_base_of([(1, 1), (2, 1)]), 1)


def test_german_credit_gets_well_filled_profiles_without_ties(shared):
    table = table_in(
        shared / "data/cases/german-credit.csv", ["checking_account", "credit_history", "housing"], "risk", "good"
    )
    picked = well_spread(table, 12)
    frequencies = frequencies_of(table, picked)
    assert len(set(frequencies)) == 12
    assert frequencies[-1] - frequencies[0] > 0.7
    assert table.counts_of(picked).sum(axis=1).min() >= 5
    assert [len(set(column)) for column in picked.T.tolist()] == [4, 5, 3]


@pytest.mark.parametrize(
    ("size", "balanced", "outcomes"),
    [(66, True, (33, 33)), (1, True, (0, 1)), (201, True, (100, 101)), (40, False, (10, 30)), (400, False, (100, 300))],
)
def test_each_profile_gets_its_share_of_each_outcome(size, balanced, outcomes):
    table = case_base_of([(50, 7), (31, 93), (19, 199), (0, 1)])
    for seed in range(20):
        drawn = Counter(map(tuple, draw(table, size, seed, balanced=balanced).tolist()))
        for outcome, wanted in enumerate(outcomes):
            taken = [drawn[*profile, outcome] for profile in table.profiles.tolist()]
            assert sum(taken) == wanted
            for count, available in zip(taken, table.counts[:, outcome].tolist(), strict=True):
                share = Fraction(available * wanted, (100, 300)[outcome])
                assert floor(share) <= count <= ceil(share)


def test_a_table_of_rare_profiles_is_sampled_throughout():
    sample = draw(case_base_of([(1, 1)] * 4096, levels=(8,) * 4), 1024)
    assert all(80 < count < 180 for column in sample.T[:-1] for count in np.bincount(column, minlength=8))


def test_a_sample_is_shuffled_and_follows_its_seed():
    table = case_base_of([(50, 7), (31, 93), (19, 200)])
    sample = draw(table, 60).tolist()
    assert sample != sorted(sample)
    assert sample == draw(table, 60).tolist() != draw(table, 60, seed=1).tolist()


@pytest.mark.parametrize(
    ("counts", "size", "balanced", "message"),
    [
        ([(30, 4), (20, 6)], 22, True, "“no” has only 10 .* would do is 21"),
        ([(4, 4), (6, 6)], 21, True, "would do is 20"),
        ([(30, 4), (20, 6)], 61, False, "would do is 60"),
        ([(0, 4), (0, 6)], 2, True, "No case has the outcome “yes”"),
        ([(4, 4), (6, 6)], 0, True, "at least one case"),
    ],
)
def test_a_sample_that_cannot_be_drawn_is_refused(counts, size, balanced, message):
    with pytest.raises(InputError, match=message):
        draw(case_base_of(counts), size, balanced=balanced)
