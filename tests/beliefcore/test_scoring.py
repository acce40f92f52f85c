from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from beliefcore.cases import CaseBase
from beliefcore.scoring import Answers, is_reliable, score
from tests.beliefcore import oracle
from tests.beliefcore.strategies import as_float, studies
from tests.beliefcore.tables import schema_of

SQUARE = CaseBase(
    schema_of(2, 2), np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([[4, 1], [3, 2], [2, 3], [1, 4]])
)


def score_square(ranks=(1, 2, 3, 4), **beliefs):
    arrays = {task: np.array(values, dtype=float).reshape(1, 4, -1) for task, values in beliefs.items()}
    return score(SQUARE, Answers(SQUARE.profiles, np.array([ranks], dtype=float), arrays))


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(studies(), st.sampled_from(["observed", "independent"]))
def test_every_language_matches_the_exact_oracle(study, gold):
    profiles, counts = np.array(list(study.counts)), np.array(list(study.counts.values()))
    has_cases = counts.any(axis=1)
    case_base = CaseBase(schema_of(*study.sizes), profiles[has_cases], counts[has_cases])

    def answers(task, convert):
        return np.array([[convert(value) for value in each[task].values()] for each in study.subjects], dtype=float)

    beliefs = {
        "sb": answers("sb", list),
        "cf": answers("cf", lambda factor: [factor]),
        "lr": answers("lr", lambda ratio: [as_float(ratio)]),
    }
    scores = score(case_base, Answers(profiles, answers("rank", int), beliefs), gold=gold)

    for number, subject in enumerate(study.subjects):
        measures, rankings, contradictory = oracle.score(study.counts, subject, gold)
        assert {name: ranks[number].tolist() for name, ranks in scores.rankings.items()} == rankings
        assert {name for name, flags in scores.contradictory.items() if flags[number]} == contradictory
        found = {name: values[number] for name, values in scores.measures.items()}
        assert found == pytest.approx(measures, abs=1e-12, nan_ok=True)
        assert is_reliable(scores.measures["reliability"])[number] == (measures["reliability"] > 0)


def test_the_oracle_combines_two_negative_factors_as_the_erratum_says():
    assert oracle.in_parallel(Fraction(-1, 2), Fraction(-1, 2)) == Fraction(-3, 4)


def test_ratios_that_cancel_on_paper_tie():
    scores = score_square(sb=[[0.6, 0.4], [0.4, 0.6], [0.6, 0.4], [0.4, 0.6]])
    assert scores.rankings["sb"].tolist() == [[1, 2.5, 2.5, 4]]


def test_profiles_that_are_certain_tie_at_the_top():
    scores = score_square(cf=[1, 0.2, 0.9, -0.9])
    assert scores.rankings["cf"].tolist() == [[1.5, 1.5, 3, 4]]
    assert scores.contradictory["cf"].tolist() == [False]


def test_opposite_certainties_cancel_and_flag_the_subject():
    scores = score_square(cf=[1, 0.2, -1, 0.5])
    assert scores.rankings["cf"].tolist() == [[3, 1, 4, 2]]
    assert scores.contradictory["cf"].tolist() == [True]


def test_a_constant_ranking_has_no_correlation_and_is_not_included():
    scores = score_square(ranks=(1, 1, 1, 1), cf=[0.5, -0.5, 0.1, -0.1])
    assert np.isnan([scores.measures["reliability"], scores.measures["cf_descriptive"]]).all()
    assert scores.measures["cf_external"].tolist() == [1]
    assert is_reliable(scores.measures["reliability"]).tolist() == [False]


def test_one_missing_belief_leaves_its_languages_undefined():
    scores = score_square(cf=[1, np.nan, 0.1, -0.1])
    assert [name for name, values in scores.measures.items() if not np.isnan(values[0])] == ["reliability"]


def test_only_reliability_above_zero_includes():
    assert is_reliable(np.array([0.01, 0, -0.5, np.nan])).tolist() == [True, False, False, False]
