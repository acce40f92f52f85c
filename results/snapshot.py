"""A cohort as it stood at one moment, so that the tables of one export agree while people go on answering."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from typing import Self

from elicitation.models import FINISHED, Answer, Cohort, Subject
from elicitation.selectors import in_batches
from elicitation.step_queries import AnswerRow
from results.models import Exclusion, Score
from studies.design import Design
from studies.selectors import design_of

# A download gives way to people who are answering only between its fetches, so those are short.
_BATCH = 50


@dataclass(frozen=True)
class Snapshot:
    """By subject, `places` holds the step, stage and order of blocks, and `reasons` any exclusion by name.

    `on_read` is told the size of every batch that has been read, for showing progress.
    """

    cohort: Cohort
    places: dict[int, tuple[int, str, str]]
    reasons: dict[int, str]
    on_read: Callable[[int], None]

    @classmethod
    def take(cls, cohort: Cohort, on_read: Callable[[int], None] = lambda count: None) -> Self:
        rows = cohort.subjects.values_list("pk", "step", "stage", "block_order")
        reasons = dict(Exclusion.objects.filter(subject__cohort=cohort).values_list("subject", "reason"))
        return cls(cohort, {pk: (step, stage, order) for pk, step, stage, order in rows}, reasons, on_read)

    @cached_property
    def design(self) -> Design:
        return design_of(self.cohort.study)

    def batches(self, *, with_scores: bool = False) -> Iterator[list[Subject]]:
        subjects = self.cohort.subjects.defer("plan")
        for batch in in_batches(subjects.select_related("score") if with_scores else subjects, lambda: _BATCH):
            present = [subject for subject in batch if subject.pk in self.places]
            for subject in present:
                subject.step, subject.stage, subject.block_order = self.places[subject.pk]
            yield present
            self.on_read(len(present))

    def scores(self) -> Iterator[tuple[Subject, Score]]:
        for batch in self.batches(with_scores=True):
            yield from ((subject, score) for subject in batch if (score := score_of(subject)))

    def answers(self) -> Iterator[tuple[Subject, list[AnswerRow]]]:
        for batch in self.batches():
            stored = (
                Answer.objects.filter(subject__in=batch).order_by("subject", "step").values_list(*AnswerRow._fields)
            )
            answers_of = {
                key: list(rows) for key, rows in groupby(map(AnswerRow._make, stored), attrgetter("subject_id"))
            }
            for subject in batch:
                answers = answers_of.get(subject.pk, [])
                yield subject, [each for each in answers if subject.has_finished or each.step < subject.step]


def score_of(subject: Subject) -> Score | None:
    return getattr(subject, "score", None) if subject.stage == FINISHED else None
