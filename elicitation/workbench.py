"""The cases that a subject has met so far, to sort, filter, count and download."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from beliefcore.files.workbook_writing import Sheet
from elicitation.steps import TRAINING
from elicitation.steps.base import whole_number
from elicitation.steps.ranking import attribute_order
from elicitation.steps.training import Training
from elicitation.visits import Visit
from studies.case_set import Row
from studies.design import Design
from studies.models import Study

FILE_FORMS = ("csv", "xlsx")


@dataclass(frozen=True)
class Workbench:
    design: Design
    seed: int
    waves: int

    @classmethod
    def open_to(cls, visit: Visit) -> Self | None:
        waves = visit.waves_seen() if visit.study.state == Study.State.OPEN else 0
        return cls(visit.design, visit.subject.seed, waves) if waves else None

    def offers(self, form: str) -> bool:
        """Whether the protocol allows the records as a file of that form, or else as a table to work on."""
        return self.design.protocol.download if form in FILE_FORMS else self.design.protocol.workbench

    @cached_property
    def cases(self) -> list[tuple[int, Row]]:
        steps = (Training(self.design, self.seed, f"{TRAINING}:{wave}") for wave in range(self.waves))
        return [case for step in steps for case in step.numbered_cases()]

    @cached_property
    def columns(self) -> list[int]:
        return [*attribute_order(self.design, self.seed), len(self.design.protocol.attributes)]

    def sheet(self, cases: list[tuple[int, Row]] | None = None) -> Sheet:
        variables = self.design.protocol.variables
        header = [self.design.words["workbench_number"], *(variables[column].label for column in self.columns)]
        return header, [
            [number, *(variables[column].levels[case[column]].label for column in self.columns)]
            for number, case in (self.cases if cases is None else cases)
        ]

    def view(self, query: Mapping[str, object]) -> dict[str, Any]:
        """What the page shows for its form's choices. A choice that makes no sense counts as none."""
        variables, last = self.design.protocol.variables, len(self.columns) - 1
        only = {
            column: whole_number(query.get(f"only_{column}"), 0, len(variables[column].levels) - 1)
            for column in self.columns
        }
        sort, down, across = (whole_number(query.get(name), 0, last) for name in ("sort", "rows", "columns"))
        down, across = self.columns[0] if down is None else down, last if across is None else across
        cases = [each for each in self.cases if all(level in (None, each[1][column]) for column, level in only.items())]
        if sort is not None:
            cases.sort(key=lambda each: (each[1][sort], each[1][-1]))
        counts = Counter((case[down], case[across]) for _, case in cases)
        table = [
            [counts[row, column] for column in range(len(variables[across].levels))]
            for row in range(len(variables[down].levels))
        ]
        header, rows = self.sheet(cases)
        return {
            "variables": [
                {"number": column, "variable": variables[column], "only": only[column]} for column in self.columns
            ],
            "sort": sort,
            "down": down,
            "across": across,
            "across_levels": variables[across].levels,
            "down_label": variables[down].label,
            "counts": [(level.label, row, sum(row)) for level, row in zip(variables[down].levels, table, strict=True)],
            "totals": [*map(sum, zip(*table, strict=True)), len(cases)],
            "shown": self.design.say("workbench_shown", count=len(cases), total=len(self.cases)),
            "header": header,
            "rows": rows,
        }
