"""Holds the source, the manual and the cases to one list of limits."""

import ast
import re
from dataclasses import asdict
from importlib import import_module
from pathlib import Path

import pytest

from beliefcore.files.limits import Limits
from tests.limits import served
from tests.limits.capped import MB
from tests.limits.catalogue import FORKED
from tests.limits.unrefused import LAPSES, NOT_LIMITS_ON_INPUT, REMARKS, TRIMMED

pytestmark = pytest.mark.database_independent
ROOT = Path(__file__).parents[2]
PACKAGES = ("beliefcore", "belieflab", "consultations", "elicitation", "jobs", "results", "studies")
NAME_OF_A_LIMIT = re.compile(r"(^|_)(MOST|MAX|LONGEST|LARGEST|DEEPEST|LIMITS?|LENGTH|A_MINUTE|MISSES)(_|$)")
CASES = [*FORKED.values(), *served.CASES.values()]
CLAIMS = [*((name, case.stated) for case in CASES for name in case.constants), *TRIMMED.items()]
STATEMENTS = [*(case.stated for case in CASES if case.stated), *TRIMMED.values(), *LAPSES, *REMARKS]
PAGES = {path.stem: path.read_text() for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}


def assigned_in(path):
    statements = (each for each in ast.parse(path.read_text()).body if isinstance(each, ast.Assign | ast.AnnAssign))
    names = (node for each in statements for node in ast.walk(each) if isinstance(node, ast.Name))
    return [name.id for name in names if isinstance(name.ctx, ast.Store) and name.id.isupper()]


@pytest.fixture(scope="module")
def constants():
    """Every number in a limits.py, or named as limits are."""
    found = {}
    for path in (path for package in PACKAGES for path in (ROOT / package).rglob("*.py")):
        for name in (each for each in assigned_in(path) if path.stem == "limits" or NAME_OF_A_LIMIT.search(each)):
            value = getattr(import_module(".".join(path.relative_to(ROOT).with_suffix("").parts)), name)
            key = f"{path.parent.name}.{path.stem}.{name}"
            if isinstance(value, Limits):
                own = asdict(value).items() - (asdict(Limits()).items() if value != Limits() else set())
                found |= {f"{key}.{field}": size for field, size in own}
            elif isinstance(value, int | float):
                found[key] = value
    return found


def test_every_limit_in_the_source_has_a_case_or_a_reason(constants):
    excused = {name for names in NOT_LIMITS_ON_INPUT.values() for name in names}
    assert set(constants) == {name for name, _ in CLAIMS} | excused


def test_the_manual_gives_each_limit_the_figure_that_the_source_does(constants):
    def figure(value):
        return f"{value if value % MB else value // MB:,}"

    assert [name for name, stated in CLAIMS if figure(constants[name]) not in re.findall(r"\d(?:,?\d)*", stated)] == []


def test_the_manual_says_what_the_cases_quote():
    quotes = (statement.split(": ", 1) for statement in STATEMENTS)
    assert [(page, words) for page, words in quotes if not re.search(whole(words), PAGES[page])] == []


@pytest.mark.parametrize("page", PAGES)
def test_every_figure_in_a_table_of_limits_is_quoted(page):
    text = PAGES[page]
    quoted = [statement.partition(": ")[2] for statement in STATEMENTS if statement.startswith(f"{page}: ")]
    covered = {at for words in quoted for found in re.finditer(whole(words), text) for at in range(*found.span())}
    tables = re.finditer(r"(?m)^(### Limits\n\n|(?=.*\| Limit \|))(^\|.*\n)+", text)
    figures = (table.start() + figure.start() for table in tables for figure in re.finditer(r"\d", table[0]))
    assert {text.splitlines()[text.count("\n", 0, at)] for at in figures if at not in covered} == set()


def test_the_tests_named_for_lapses_exist():
    source = "".join(path.read_text() for path in ROOT.glob("tests/**/test_*.py"))
    assert [name for name in LAPSES.values() if f"def {name}(" not in source] == []


def whole(words):
    """So that "limit of 20" is not found in "limit of 200"."""
    return rf"(?<!\d)(?<!\d,){re.escape(words)}(?!,?\d)"
