"""A study to print, and the blank table in which to type its answers. Both give each item the same label."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from string import ascii_uppercase
from typing import Any, NamedTuple

import numpy as np

from beliefcore.errors import InputError
from beliefcore.files import layouts
from beliefcore.files.workbook_writing import Sheet
from beliefcore.languages.base import SCALE_END, Question
from elicitation.steps import PRACTICE, TRAINING, step_for
from elicitation.steps.base import dice_for, shuffled
from elicitation.steps.questions import question_key
from elicitation.steps.training import Training
from studies.case_set import Row
from studies.design import Design
from studies.models import Study
from studies.protocol import PAPER_ITEM
from studies.selectors import design_of

RULER_STEP = 10
USUAL_TEMPLATE_SUBJECTS, MOST_TEMPLATE_SUBJECTS = 30, 500


class Ruler(NamedTuple):
    """A block's title, the items that its ruler reads, and the values along it."""

    title: str
    items: list[str]
    values: list[float]


@dataclass(frozen=True)
class Questionnaire:
    design: Design
    seed: int

    @classmethod
    def of(cls, study: Study) -> "Questionnaire":
        """Every print of a study has the same shuffle, so one template serves them all."""
        if study.is_draft:
            raise InputError("Launch the study first. A draft’s questions could change after they were printed.")
        return cls(design_of(study), int(study.token_for("paper")[:12], 16))

    @cached_property
    def profiles(self) -> dict[str, Row]:
        return dict(zip(ascii_uppercase, shuffled(self.design.shown.profiles, dice_for(self.seed, "p")), strict=False))

    @cached_property
    def questions(self) -> dict[str, Question]:
        return {
            f"{self.design.elicitations[task].title[0]}{number}": question
            for task, block in self.design.questions.items()
            for number, question in enumerate(shuffled(block, dice_for(self.seed, task)), 1)
        }

    def pages(self, block_order: str) -> dict[str, Any]:
        design, waves = self.design, range(len(self.design.protocol.waves))
        return {
            "waves": [Training(design, self.seed, f"{TRAINING}:{wave}").context({}) for wave in waves],
            "profiles": {letter: design.labels(profile) for letter, profile in self.profiles.items()},
            "blocks": [
                {
                    "practice": self._drawn(f"{PRACTICE}:{task}"),
                    "questions": {
                        label: self._drawn(question_key(each))
                        for label, each in self.questions.items()
                        if each.task == task
                    },
                }
                for task in block_order.split("-")
            ],
        }

    def _drawn(self, key: str) -> dict[str, Any]:
        return step_for(self.design, self.seed, key).context({})

    def rulers(self) -> list[Ruler]:
        marks = np.arange(0, SCALE_END + 1, RULER_STEP, dtype=np.float64)
        return [
            Ruler(elicitation.title, labels, elicitation.beliefs_from(marks).tolist())
            for task, elicitation in self.design.elicitations.items()
            if (labels := [key for key, each in self.questions.items() if each.task == task and each.level is not None])
        ]

    def template(self, subjects: int) -> Sheet:
        *columns, value = layouts.answer_columns(self.design.schema)
        items = list(self._items())
        return [*columns, PAPER_ITEM, value], (
            (f"p{number}", *item, None) for number in range(1, subjects + 1) for item in items
        )

    def _items(self) -> Iterator[tuple[str | None, ...]]:
        attributes, outcome = self.design.schema.attributes, self.design.schema.outcome
        for letter, profile in self.profiles.items():
            levels = (each.levels[level] for each, level in zip(attributes, profile, strict=True))
            yield layouts.RANK_TASK, *levels, None, letter
        for label, question in self.questions.items():
            asked = attributes[question.attribute]
            given = None if question.outcome is None else outcome.levels[question.outcome]
            item = f"{label} (type 35 of 100 as 0.35)" if question.level is None else label
            for level in asked.levels if question.level is None else [asked.levels[question.level]]:
                yield question.task, *(level if each is asked else None for each in attributes), given, item
