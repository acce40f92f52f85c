"""The files that `belieflab lab` is given, as an experiment's settings."""

import sys
from pathlib import Path
from typing import Any

from beliefcore.bayes import bif_text, read_bif
from beliefcore.cases import CaseBase, Schema, Variable
from beliefcore.design.generate import generate
from beliefcore.design.profiles import proposed_for_ranking
from beliefcore.errors import InputError
from beliefcore.lab import Experiment, Power, Questioning, Source
from beliefcore.lab.power import Design
from beliefcore.networks.files.reading import read, read_bytes

PAPER_CASES, NETWORK_CASES = 66, 2_000


def with_files_read(kind: type[Experiment], given: dict[str, Any]) -> dict[str, Any]:
    settings = dict(given)
    if len(files := [key for key in ("network", "knowledge_base", "cases") if key in given]) > 1:
        raise InputError(f"give --{files[0]} or --{files[1]}, not both.".replace("_", "-"))
    for option, needed in (
        ("network", "hypothesis"),
        ("hypothesis", "network"),
        ("cases", "outcome"),
        ("outcome", "cases"),
    ):
        if option in given and needed not in given:
            raise InputError(f"--{option} needs --{needed} beside it.")
    if "findings" in given and not given.keys() & {"network", "cases"}:
        raise InputError("--findings needs --network or --cases beside it.")
    if "network" in given:
        settings["source"] = _source(settings.pop("network"), settings.pop("hypothesis"), settings.pop("findings", ()))
    if kind is Questioning and (path := given.get("knowledge_base")):
        settings["knowledge_base"] = read(read_bytes(path), path)[0]
    if kind is Power:
        settings["design"] = _design(settings)
    return settings


def _source(path: str, hypothesis: str, findings: tuple[str, ...]) -> Source:
    text = bif_text(read_bytes(Path(path)), path)
    read_bif(text, path)
    source = Source(bif=text, hypothesis=hypothesis, findings=findings)
    try:
        print(f"Findings: {', '.join(source.problem.findings)}.", file=sys.stderr)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return source


def _design(settings: dict[str, Any]) -> Design:
    if source := settings.pop("source", None):
        cases = source.problem.case_base(NETWORK_CASES)
    elif "cases" in settings:
        cases = _read_cases(settings.pop("cases"), settings.pop("outcome"), settings.pop("findings", []))
    else:
        *attributes, outcome = (Variable(name, ("yes", "no")) for name in ("a", "b", "c", "outcome"))
        cases = generate(Schema(tuple(attributes), outcome), cases=PAPER_CASES, seed=settings.get("seed", 0))
    return Design.of(cases, proposed_for_ranking(cases))


def _read_cases(path: str, outcome: str, columns: list[str]) -> CaseBase:
    # Imported late, since no other experiment needs the table reader.
    from beliefcore.files.cases import read_cases, split_outcome
    from beliefcore.files.table import open_table

    table = open_table(path)
    name, h = split_outcome(outcome, table)
    attributes = [each for each in columns or table.names if table.column(each) is not table.column(name)]
    read = read_cases(table, dict.fromkeys(attributes, ()), name, h)
    for note in (*table.notes, *read.notes):
        print(note, file=sys.stderr)
    return read.case_base
