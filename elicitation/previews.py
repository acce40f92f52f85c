"""The steps that a subject with a given seed would meet. The subject is never saved, so nothing is stored."""

from dataclasses import dataclass
from functools import cached_property

from beliefcore.errors import InputError
from elicitation import path
from elicitation.models import Subject
from elicitation.steps.base import Step, dice_for, shuffled
from elicitation.workbench import Workbench
from studies.design import Design

COMPLETION_CODE = "PREVIEW"


@dataclass(frozen=True)
class Preview:
    design: Design
    seed: int

    def __post_init__(self) -> None:
        if not self.design.shown.profiles:
            raise InputError("A preview needs cases. Import or generate them first.")

    def step_at(self, number: int) -> Step | None:
        """None once the path has ended."""
        return path.step_at(self.design, self._subject, number)

    @property
    def workbench(self) -> Workbench:
        return Workbench(self.design, self.seed, len(self.design.protocol.waves))

    @cached_property
    def _subject(self) -> Subject:
        order = "-".join(shuffled(self.design.elicitations, dice_for(self.seed, "order")))
        return Subject(seed=self.seed, plan=path.plan_for(self.design, order, self.seed))
