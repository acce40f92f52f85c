import csv
import math
from pathlib import Path

import numpy as np
import pytest

from beliefcore.cases import CaseBase, Schema, Variable
from beliefcore.design.constraints import attribute_strengths, check
from tests.beliefcore.tables import case_base_of, schema_of

CREDIT = Path(__file__).parents[2] / "studies" / "builtin" / "credit-66.csv"


def judged(table):
    return {constraint.key: constraint for constraint in check(table)}


def test_the_built_in_table_meets_all_six():
    header, *rows = csv.reader(CREDIT.read_text().splitlines())
    columns = zip(header, zip(*rows, strict=True), strict=True)
    variables = [Variable(name, tuple(dict.fromkeys(column))) for name, column in columns]
    cases = np.array([[v.levels.index(cell) for v, cell in zip(variables, row, strict=True)] for row in rows])
    found = judged(CaseBase.from_cases(Schema(tuple(variables[:-1]), variables[-1]), cases))
    assert [constraint.met for constraint in found.values()] == [True] * 6
    assert found["evenness"].target == "every profile 6 to 11 times, with both outcomes"
    assert found["spread"].target == "neighbouring frequencies at least 0.05 apart"
    assert found["balance"].achieved == "repaid 33, defaulted 33"


@pytest.mark.parametrize(
    ("counts", "unmet"),
    [
        ([(20, 80), (40, 60), (60, 40), (80, 20)], set()),
        # The gaps are exactly 0.1, which floating point makes a little less.
        ([(35, 65), (45, 55), (55, 45), (65, 35)], set()),
        ([(36, 64), (45, 55), (55, 45), (64, 36)], {"spread"}),
        ([(21, 79), (40, 60), (60, 40), (80, 20)], set()),
        ([(22, 78), (40, 60), (60, 40), (80, 20)], {"balance"}),
        # ln 5 / ln 3 is 1.46, while counts of 8 and 16 are exactly a third from their mean.
        ([(1, 15), (3, 5), (5, 3), (15, 1)], {"strengths"}),
        ([(25, 75), (35, 65), (50, 50), (90, 10)], {"independence"}),
        ([(1, 27), (3, 9), (9, 3), (27, 1)], {"evenness"}),
        ([(200_000, 800_000), (400_000, 600_000), (600_000, 400_000), (800_000, 200_000)], {"size"}),
    ],
)
def test_each_constraint_fails_when_its_bound_is_passed(counts, unmet):
    assert {key for key, constraint in judged(case_base_of(counts)).items() if not constraint.met} == unmet


def test_close_frequencies_in_another_order_are_not_independent():
    found = judged(case_base_of([(490, 510), (485, 515), (500, 500), (525, 475)]))["independence"]
    assert (found.met, found.achieved) == (False, "within 0.008, in a different order")


def test_strength_spans_the_best_and_worst_levels_that_have_cases():
    table = case_base_of([(1, 1), (1, 1), (3, 1), (3, 1), (1, 2), (1, 2)], levels=(4, 2))
    assert attribute_strengths(table) == pytest.approx([math.log(3 / 0.5), 0])


def test_a_level_with_one_outcome_is_infinitely_strong_and_fails():
    found = judged(case_base_of([(5, 0), (4, 0), (2, 3), (1, 4)]))
    assert found["strengths"].achieved.startswith("a0 infinite")
    assert not found["strengths"].met
    assert found["evenness"].achieved == "4 to 5 times, 2 of 4 without both outcomes"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("counts", [[], [(3, 0)], [(0, 2), (0, 5)], [(2, 2)], [(0, 0), (1, 0), (0, 1)]], ids=str)
def test_degenerate_tables_are_described_without_nan(counts):
    found = judged(case_base_of(counts))
    assert not found["evenness"].met
    assert all("nan" not in constraint.achieved + constraint.target for constraint in found.values())


def test_a_sparse_table_counts_the_profiles_it_lacks():
    cases = np.random.default_rng(0).integers([8] * 8 + [2], size=(50_000, 9))
    table = CaseBase.from_cases(schema_of(*[8] * 8), cases)
    with_both = len(
        {tuple(r[:-1]) for r in cases.tolist() if r[-1]} & {tuple(r[:-1]) for r in cases.tolist() if not r[-1]}
    )
    assert f"{8**8 - with_both:,} of 16,777,216 without both outcomes" in judged(table)["evenness"].achieved
