from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np
from django.db.models import Count, QuerySet

from beliefcore.languages import ELICITATIONS
from beliefcore.scoring import Answers
from elicitation import path
from elicitation.models import FINISHED, Answer, Cohort, Subject
from elicitation.steps import ATTENTION, BACKGROUND, RANKING
from elicitation.steps.attention import passes
from elicitation.steps.questions import question_from
from elicitation.steps.scale import mark_of
from studies.design import Design


@dataclass(frozen=True)
class FunnelStage:
    """How many `reached` a stage, and how many of those are `still_there`."""

    title: str
    reached: int
    still_there: int


def finished_subjects(cohort: Cohort) -> QuerySet[Subject]:
    return cohort.subjects.filter(stage=FINISHED)


def in_batches(subjects: QuerySet[Subject], next_size: Callable[[], int]) -> Iterator[list[Subject]]:
    """One cohort's subjects in order, with no cursor left open: on SQLite that would block every writer."""
    after = 0
    while batch := list(subjects.filter(number__gt=after).order_by("number")[: next_size()]):
        yield batch
        after = batch[-1].number


def _count_by_stage(cohort: Cohort) -> dict[str, int]:
    return dict(cohort.subjects.values_list("stage").annotate(Count("pk")).order_by())


def stage_counts(design: Design, cohort: Cohort) -> list[tuple[str, int]]:
    counts = _count_by_stage(cohort)
    return [(title, counts.get(stage, 0)) for stage, title in path.stage_titles(design).items()]


def funnel(design: Design, cohort: Cohort) -> list[FunnelStage]:
    """The blocks come in different orders, so they count as one stage."""
    counts = _count_by_stage(cohort)
    stopped: Counter[str] = Counter()
    for stage, title in path.stage_titles(design).items():
        stopped["Questions" if stage in (*design.elicitations, ATTENTION) else title] += counts.get(stage, 0)
    stages, reached = [], stopped.total()
    for title, count in stopped.items():
        stages.append(FunnelStage(title, reached, count))
        reached -= count
    return stages


def attention_results(subject_ids: Sequence[int]) -> dict[int, bool]:
    """Whether each subject who met the attention check passed it."""
    checks = Answer.objects.filter(subject__in=subject_ids, key=ATTENTION).values_list("subject", "data")
    return {subject_id: passes(data) for subject_id, data in checks}


def background_answers(design: Design, subject_ids: Sequence[int]) -> dict[int, dict[str, str]]:
    """By subject, then by question name. What was left unanswered is empty."""
    stored = Answer.objects.filter(subject__in=subject_ids, key=BACKGROUND).values_list("subject", "data")
    return {
        subject_id: {
            question.name: question.choices[answer] if isinstance(answer, int) else answer or ""
            for question, answer in zip(design.protocol.background, data["answers"], strict=True)
        }
        for subject_id, data in stored
    }


def is_question(design: Design, key: str) -> bool:
    return key.partition(":")[0] in design.elicitations


def beliefs_in(design: Design, key: str, data: dict[str, Any]) -> list[tuple[int, float]]:
    """The (level, belief) pairs that an answer to a question holds. Uploaded answers state their beliefs outright."""
    question = question_from(key)
    if "beliefs" in data:
        beliefs = data["beliefs"]
    else:
        beliefs = map(partial(_belief_at, question.task), data["shares"] if question.level is None else [mark_of(data)])
    return list(enumerate(beliefs, question.level or 0))


@cache
def _belief_at(task: str, mark: int) -> float:
    return float(ELICITATIONS[task].beliefs_from(np.array(mark)))


def answers_of(design: Design, subject_ids: Sequence[int]) -> Answers:
    """These subjects' rankings and beliefs, as arrays in the same order."""
    row_of = {subject_id: row for row, subject_id in enumerate(subject_ids)}
    ranks = np.full((len(row_of), len(design.profiles)), np.nan)
    beliefs = {task: each.unanswered(design.schema, len(row_of)) for task, each in design.elicitations.items()}
    for subject_id, key, data in Answer.objects.filter(subject__in=subject_ids).values_list("subject", "key", "data"):
        if key == RANKING:
            ranks[row_of[subject_id]] = data["ranks"]
        elif is_question(design, key):
            question = question_from(key)
            first_level = design.schema.spans[question.attribute].start
            for level, belief in beliefs_in(design, key, data):
                beliefs[question.task][row_of[subject_id], first_level + level, question.outcome or 0] = belief
    return Answers(design.profiles, ranks, beliefs)
