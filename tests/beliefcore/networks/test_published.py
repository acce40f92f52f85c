"""Figures from outside the project."""

import csv
import math
import random
from pathlib import Path

import pytest

from beliefcore.networks import STRATEGIES, Consultation, compile_network, open_network
from beliefcore.networks.examples import example
from beliefcore.networks.strategies.j_star import j_star
from tests.beliefcore.networks.building import ask_all, leaves, network

# Slagle and Halpern, "An intelligent control strategy for computer consultation", NRL report 4789, 1982.
TABLE_2 = list(csv.reader(Path(__file__).with_name("slagle-halpern-table2.csv").read_text().splitlines()))[1:]
MISPRINTED_J_STAR = {(0.45, 0.9): 2.092}


@pytest.mark.parametrize("row", TABLE_2, ids=lambda row: f"{row[0]}-{row[1]}")
def test_table_2_of_the_report(row):
    e1, e2, h, merit_1, merit_2, j_1, j_2 = map(float, row)
    figure_3 = compile_network(example("slagle-halpern-figure-3"))
    consultation = Consultation(figure_3, {"E1": e1, "E2": e2})
    slopes, rules = consultation.derivatives("H"), figure_3.node("H").link.rules
    found = [consultation.belief("H"), slopes["E1"], slopes["E2"], j_star(rules[0], e1), j_star(rules[1], e2)]
    assert found == pytest.approx([h, merit_1, merit_2, MISPRINTED_J_STAR.get((e1, e2), j_1), j_2], abs=0.001)
    assert Consultation(figure_3, {"E1": e1}).merits()["E2"] == pytest.approx(
        Consultation(figure_3, {"E1": e1, "E2": 0.5}).derivatives("H")["E2"]
    )


def test_figure_1_of_the_paper_combines_in_sequence_and_in_parallel():
    consultation = Consultation(compile_network(example("schocken-wang-figure-1")), {"E1": 1, "E2": 1})
    by_s1, by_s2 = 0.9 * (0.8 + 0.5 - 0.8 * 0.5), 0.6 * 0.7
    assert consultation.belief("H") == pytest.approx(by_s1 + by_s2 - by_s1 * by_s2)


# Norvig, Paradigms of Artificial Intelligence Programming, section 16.8.
ORGANISM_RULES = [
    ("pseudomonas", 0.4, "blood gram=neg shape=rod burn"),
    ("staphylococcus", 0.7, "gram=pos shape=coccus growth=clumps"),
    ("bacteroides", 0.9, "blood gram=neg shape=rod air=anaerobic"),
    ("pseudomonas", 0.6, "gram=neg shape=rod compromised"),
    ("enterobacteriaceae", 0.8, "gram=neg shape=rod air=aerobic"),
    ("streptococcus", 0.7, "gram=pos shape=coccus growth=chains"),
]


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ({"gram": "neg", "air": "aerobic"}, {"enterobacteriaceae": 0.8, "pseudomonas": 0.76}),
        ({"gram": {"neg": 0.8, "pos": 0.2}, "air": "anaerobic"}, {"bacteroides": 0.72, "pseudomonas": 0.6464}),
    ],
)
def test_a_purely_mycin_network_asks_its_questions_and_reaches_its_conclusions(case, expected, strategy):
    nodes = leaves("blood", "burn", "compromised", scale="certainty")
    choices = {"gram": "neg pos", "shape": "rod coccus", "growth": "clumps chains", "air": "aerobic anaerobic"}
    nodes |= {name: {"ask": "?", "scale": "certainty", "choices": words.split()} for name, words in choices.items()}
    for number, (organism, cf, premise) in enumerate(ORGANISM_RULES):
        nodes[f"premise{number}"] = {"link": "min", "from": premise.split()}
        nodes.setdefault(organism, {"link": "mycin", "from": {}})["from"][f"premise{number}"] = {"cf": cf}
    consultation = Consultation(network(nodes), strategy=strategy)
    ask_all(consultation, {"blood": 1, "burn": 1, "compromised": 1, "shape": "rod", **case})
    assert {top.name: top.value for top in consultation.conclusions() if top.value} == pytest.approx(expected)


def test_negnevitskys_forecast():
    """Negnevitsky, Artificial Intelligence: A Guide to Intelligent Systems."""
    rules = [
        ("rain", 2.5, 0.6, "today=rain"),
        ("dry", 1.6, 0.4, "today=dry"),
        ("dry", 10, 1, "today=rain low"),
        ("dry", 1.5, 1, "today=rain low temperature=cold"),
        ("rain", 2, 0.9, "today=dry temperature=warm"),
        ("rain", 5, 1, "today=dry temperature=warm overcast"),
    ]
    nodes = leaves("low", "overcast") | leaves("today", choices=["rain", "dry"])
    nodes |= leaves("temperature", choices=["cold", "warm"])
    for number, (top, ls, ln, premise) in enumerate(rules):
        nodes[f"if{number}"] = {"link": "and", "from": premise.split()}
        nodes.setdefault(top, {"link": "evidence", "prior": 0.5, "from": {}})
        nodes[top]["from"][f"if{number}"] = {"ls": ls, "ln": ln}
    consultation = Consultation(network(nodes), {"today": "rain", "low": "yes", "temperature": "cold"})
    assert [consultation.belief("dry"), consultation.belief("rain")] == pytest.approx([0.857143, 0.692308], abs=1e-6)


def test_a_prospector_chain():
    """The inputs are iProlog's PROSPECTOR example."""
    nodes = leaves("rcib", "rcvp") | {
        "smir": {"link": "evidence", "prior": 0.03, "from": {"rcib": {"ls": 20, "ln": 1}, "rcvp": {"ls": 4, "ln": 1}}},
        "hype": {"link": "evidence", "prior": 0.01, "from": {"smir": {"ls": 300, "ln": 0.0001}}},
        "fle": {"link": "evidence", "prior": 0.005, "from": {"hype": {"ls": 200, "ln": 0.0002}}},
    }
    beliefs = Consultation(network(nodes), {"rcib": 1, "rcvp": 1}).beliefs()
    assert [beliefs["smir"], beliefs["hype"], beliefs["fle"]] == pytest.approx([0.712166, 0.531737, 0.266529], abs=1e-6)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_naylors_medical_knowledge_base_is_consulted_to_the_end(shared, strategy):
    naylor = open_network(shared / "data/networks/naylor-medical.json")
    assert (len(naylor.tops), len(naylor.edges())) == (90, 508)
    rng = random.Random(1)
    consultation = Consultation(naylor, strategy=strategy)
    assert ask_all(consultation, {name: rng.random() < 0.3 for name in naylor.questions})
    assert all(0 <= belief <= 1 for belief in consultation.beliefs().values())
    assert all(map(math.isfinite, consultation.merits().values()))
