import io
import json
import subprocess
import sys

import pytest

from beliefcore.networks.examples import EXAMPLES
from belieflab.cli import main

FIGURE_3, CAR = str(EXAMPLES["slagle-halpern-figure-3"]), str(EXAMPLES["car-will-not-start"])


@pytest.fixture
def consult(monkeypatch, capsys):
    def run(*arguments, typed=""):
        monkeypatch.setattr(sys, "argv", ["belieflab", "consult", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        main()
        return capsys.readouterr()

    return run


def test_json_gives_beliefs_merits_and_the_next_question(consult):
    report = json.loads(consult(FIGURE_3, "--json", "--answer", "E1=0.3").out)
    assert report["beliefs"] == pytest.approx({"E1": 0.3, "E2": 0.5, "H": 0.34})
    assert report["merits"] == pytest.approx({"E2": 0.718}, abs=0.001)
    assert (report["next"], report["asked"], report["settled"]) == ("E2", [], False)


def test_it_stops_at_the_cutoff_and_does_not_ask_an_unknown_again(consult):
    assert json.loads(consult(FIGURE_3, "--json", "--cutoff", "0.8").out)["next"] is None
    assert json.loads(consult(FIGURE_3, "--json", "--answer", "E1=unknown").out)["next"] == "E2"


def test_a_script_answers_each_question_as_it_comes_up(consult, tmp_path):
    script = tmp_path / "script.json"
    script.write_text('{"E2": true}')
    output = consult(FIGURE_3, "--json", "--script", script, "--strategy", "depth-first")
    report = json.loads(output.out)
    assert (report["asked"], report["next"], report["beliefs"]["H"]) == (["E1", "E2"], None, pytest.approx(0.9))
    assert 'no answer to "E1"' in output.err
    assert "Is the second sign there? yes\n" in consult(FIGURE_3, "--script", script).out


def test_a_name_may_hold_an_equals_sign(consult, tmp_path):
    file = tmp_path / "kb.yaml"
    file.write_text("nodes:\n  site=blood: {ask: Blood?}\n  H: {link: not, from: [site=blood]}")
    assert json.loads(consult(file, "--json", "--answer", "site=blood=0.25").out)["beliefs"]["H"] == 0.75


def test_the_dialogue_explains_corrects_and_concludes(consult):
    typed = "why\nmaybe\n3\nundo\nnormal\nset gauge_empty yes\nhow\ncutoff 5\n\n"
    said = consult(CAR, "--user", "driver", typed=typed).out
    assert "It bears most on Flat or worn-out battery" in said
    assert 'Not taken: "cranking" takes unknown or one of' in said
    assert "Gauge on empty [gauge_empty] is 1.000, likelihood ratio 20" in said
    assert "No question is left with a merit above 5" in said
    assert said.partition("\nConclusions\n")[2].startswith("  Out of fuel")


def test_choices_that_are_numbers_are_not_numbered_too(consult, tmp_path):
    file = tmp_path / "kb.yaml"
    file.write_text(
        "nodes:\n  doors: {ask: How many?, choices: {two: {label: 2}, four: {label: 4}}}\n"
        "  H: {link: not, from: [doors=four]}"
    )
    said = consult(file, typed="2\nshow\n").out
    assert "  - 2 (two)\n  - 4 (four)\n" in said
    assert "  doors: 2\n" in said


def test_the_end_of_input_ends_the_dialogue_with_its_conclusions(consult):
    assert "Conclusions\n  The hypothesis  probability 0.900" in consult(FIGURE_3, typed="yes\n").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.yaml"], "missing.yaml: No such file"),
        ([FIGURE_3, "--answer", "E1"], "--answer takes NODE=VALUE"),
        ([FIGURE_3, "--answer", "E9=1"], 'figure-3.yaml: there is no node called "E9"'),
        ([FIGURE_3, "--answer", "E1=2"], "a number from 0 to 1"),
        ([FIGURE_3, "--cutoff", "nan"], "the cutoff should be"),
        ([FIGURE_3, "--script", CAR], 'start.yaml, line 1, name: there is no node called "name"'),
    ],
)
def test_bad_input_exits_with_one_message(consult, arguments, message):
    with pytest.raises(SystemExit, match=message):
        consult(*arguments, "--json")


def test_it_loads_neither_django_nor_polars():
    code = "import sys; from belieflab.cli import main; main(); print({'django', 'polars'} & set(sys.modules))"
    result = subprocess.run([sys.executable, "-c", code, "consult", CAR, "--json"], capture_output=True, text=True)
    assert result.stdout.endswith("}\nset()\n")
