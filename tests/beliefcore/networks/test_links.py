import math
import random

import pytest

from beliefcore.networks import Consultation, UndefinedError
from tests.beliefcore.networks.building import leaves, network, random_graph


def top(node, answers=(), *, inputs=None, **settings):
    return Consultation(network({**(inputs or leaves("a", "b")), "H": node}, **settings), answers)


def mycin(first, second, answers, **settings):
    node = {"link": "mycin", "from": {"a": {"cf": first}, "b": {"cf": second}}}
    return top(node, answers, inputs=leaves("a", "b", scale="certainty"), **settings)


@pytest.mark.parametrize(
    ("link", "a", "value", "slopes"),
    [
        ("and", 0.2, 0.14, (0.7, 0.2)),
        ("and", 0, 0, (0.7, 0)),
        ("or", 0.2, 0.76, (0.3, 0.8)),
        ("or", 1, 1, (0.3, 0)),
        ("min", 0.2, 0.2, (0.7, 0.2)),
        ("max", 0.2, 0.7, (0.3, 0.8)),
    ],
)
def test_logical_links(link, a, value, slopes):
    consultation = top({"link": link, "from": ["a", "b"]}, {"a": a, "b": 0.7})
    assert consultation.belief("H") == pytest.approx(value)
    assert consultation.derivatives("H") == pytest.approx({"H": 1, "a": slopes[0], "b": slopes[1]})


def test_min_of_certainty_factors_is_one_and_borrows_slopes_on_their_scale():
    consultation = top({"link": "min", "from": ["a", "b"]}, {"a": -0.4}, inputs=leaves("a", "b", scale="certainty"))
    assert consultation.belief("H") == -0.4
    assert consultation.merits() == pytest.approx({"b": 0.3 * 0.5})


@pytest.mark.parametrize(
    ("first", "second", "value"), [(0.5, 0.5, 0.75), (-0.5, -0.5, -0.75), (0.8, -0.5, 0.6), (1, -0.9, 1)]
)
def test_parallel_combination(first, second, value):
    assert mycin(first, second, {"a": 1, "b": 1}).belief("H") == pytest.approx(value)


def test_separate_belief_and_disbelief_are_subtracted():
    assert mycin(0.8, -0.5, {"a": 1, "b": 1}, combination="mb-md").belief("H") == pytest.approx(0.3)
    assert mycin(1, -1, {"a": 1, "b": 1}, combination="mb-md").belief("H") == 0


def test_a_premise_must_be_above_the_threshold_unless_there_is_none():
    answers = {"a": 0.2, "b": -1}
    assert mycin(0.5, 0.5, answers).belief("H") == 0
    assert mycin(0.5, 0.5, answers, threshold="none").belief("H") == pytest.approx(0.1)


@pytest.mark.parametrize("second", [0.5, -0.5])
def test_an_unanswered_premise_has_the_slope_of_formula_7_8(second):
    assert mycin(0.6, second, {"a": 1}).derivatives("H")["b"] == pytest.approx(second * (1 - 0.6))


def test_scales_convert_in_both_directions():
    node = {"link": "mycin", "from": {"a": {"cf": 0.5}}}
    assert top(node, {"a": 0.6}, inputs=leaves("a", prior=0.2)).belief("H") == pytest.approx(0.25)
    factor = leaves("a", scale="certainty", base_rate=0.2)
    found = [top({"link": "and", "from": "a"}, {"a": cf}, inputs=factor).belief("H") for cf in (-0.5, 0, 0.5)]
    assert found == pytest.approx([0.1, 0.2, 0.6])


def test_the_slope_of_evidence_is_blended_and_keeps_its_sign():
    node = {"link": "evidence", "prior": 0.5, "from": {"a": {"if_true": 0.1, "if_false": 0.6}}}
    share = 0.5 + math.log(1 + 10 * 0.5) / (2 * math.log(11))
    assert top(node, {"a": 0.75}).derivatives("H")["a"] == pytest.approx(-0.8 * share - 0.2 * (1 - share))


def test_a_certain_rule_gives_finite_slopes():
    rules = {"a": {"if_true": 1, "if_false": 0}, "b": {"if_true": 0.8, "if_false": 0.2}}
    consultation = top({"link": "evidence", "prior": 0.5, "from": rules}, {"a": 0, "b": 1})
    assert consultation.belief("H") == 0
    assert consultation.derivatives("H") == pytest.approx({"H": 1, "a": 0.8 / 0.2, "b": 0})


def test_contradictory_certainties_get_a_message():
    rules = {"a": {"if_true": 1, "ln": 1}, "b": {"ls": 0, "ln": 1}}
    message = '"H" has no value, because one rule makes it certainly true and another certainly false'
    with pytest.raises(UndefinedError, match=message):
        top({"link": "evidence", "prior": 0.5, "from": rules}, {"a": 1, "b": 1})
    with pytest.raises(UndefinedError, match=message):
        mycin(1, -1, {"a": 1, "b": 1})


NUMBERS = leaves("a", scale="number", prior=100, self_merit=20) | leaves("b", scale="number", prior=80, self_merit=20)
SUPERIORITY = {"lead": {"of": ["x", "y"], "formula": "(x - y) / (x + y)"}}


@pytest.mark.parametrize(
    "node",
    [
        {"link": "formula", "formula": "(a - b) / (a + b)", "from": ["b", "a"]},
        {"link": "formula", "formula": "(a - b)  # the lead\n/ (a + b)  # as a share", "from": ["a", "b"]},
        {"link": "formula", "formula": "lead(a, b)"},
        {"link": "lead", "from": ["a", "b"]},
    ],
)
def test_the_reports_numerical_superiority_written_out_or_reused_by_name(node):
    consultation = top({**node, "scale": "number"}, inputs=NUMBERS, formulas=SUPERIORITY)
    assert consultation.belief("H") == pytest.approx(20 / 180)
    assert consultation.merits() == pytest.approx({"a": 20 * 2 * 80 / 180**2, "b": 20 * 2 * 100 / 180**2})


@pytest.mark.parametrize(
    ("formula", "a", "message"),
    [
        ("1 / a", 0, "divides by zero"),
        ("log(a) / 10", -1, "does not exist"),
        ("a ** 0.5 / 10", -1, "does not exist"),
        ("1 / (a * a)", 1e200, "too large"),
        ("a / 100", 150, "gives 1.5, where its scale, probability, needs a number from 0 to 1"),
    ],
)
def test_a_formula_with_no_value_gets_a_message(formula, a, message):
    with pytest.raises(UndefinedError, match=message):
        top({"link": "formula", "formula": formula}, {"a": a}, inputs=NUMBERS)


def test_a_root_of_zero_has_a_value_and_a_finite_slope():
    consultation = top({"link": "formula", "formula": "sqrt(a) * b"}, {"a": 0})
    assert consultation.belief("H") == 0
    assert 1 < consultation.derivatives("H")["a"] < math.inf


def test_derivatives_match_finite_differences_on_generated_graphs():
    step, compared = 1e-6, 0
    for seed in range(150):
        rng = random.Random(seed)
        graph = random_graph(rng, smooth=True)
        answers = {name: rng.uniform(node.prior + 0.02, 0.98) for name in graph.questions if (node := graph.node(name))}
        consultation = Consultation(graph, answers)
        premises = [
            node.inputs(list(consultation.beliefs().values()))
            for node in graph.nodes
            if node.link and node.link.kind == "mycin"
        ]
        if any(premise < 1e-3 for inputs in premises for premise in inputs):
            continue
        for name, value in answers.items():
            below, above = (Consultation(graph, answers | {name: value + move}) for move in (-step, step))
            for conclusion in ("n6", "n7", "n8"):
                difference = (above.belief(conclusion) - below.belief(conclusion)) / (2 * step)
                assert consultation.derivatives(conclusion).get(name, 0) == pytest.approx(difference, abs=1e-6), seed
                compared += difference != 0
    assert compared > 300
