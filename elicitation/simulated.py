"""Filling a study's simulated cohort. Their answers are stored as people's are, and scored by the same job."""

from typing import Any

import numpy as np
from django.db import transaction

from beliefcore.errors import InputError
from beliefcore.languages.base import SCALE_END
from beliefcore.simulation import CARELESSNESS, SimulatedAnswers, simulate
from elicitation import path, services
from elicitation.models import FINISHED, Cohort, Subject
from elicitation.selectors import is_question
from elicitation.step_queries import AnswerRow, insert_answers
from elicitation.steps import RANKING
from elicitation.steps.questions import question_from
from jobs.models import Job
from jobs.queue import enqueue
from jobs.turns import turn, turn_size
from studies.design import Design
from studies.models import Study
from studies.selectors import case_base_of, design_of

MOST_SIMULATED = 10_000
AVERAGE_NOISE = 0.12
NOISE_RANGE = tuple(round(AVERAGE_NOISE * factor, 3) for factor in CARELESSNESS)
_BATCH = 10
_TASK = "elicitation.fill_cohort"


@transaction.atomic
def request_simulation(study: Study, count: int) -> Cohort:
    if study.state == Study.State.DRAFT:
        raise InputError("Launch the study before you simulate subjects.")
    cohort = services.locked_cohort(study, Cohort.Kind.SIMULATED)
    if Job.objects.filter(task=_TASK, topic=study.topic).exists():
        raise InputError("Simulated subjects are still being added. Ask for more when they are in.")
    up_to = cohort.last_number + count
    if not cohort.last_number < up_to <= MOST_SIMULATED:
        raise InputError(f"Ask for 1 or more simulated subjects; a study holds at most {MOST_SIMULATED:,}.")
    enqueue(_TASK, topic=study.topic, cohort_id=cohort.pk, up_to=up_to)
    return cohort


def fill(cohort: Cohort, up_to: int) -> None:
    """Add simulated subjects until the cohort has `up_to`, so that a second run adds none."""
    study = cohort.study
    design, case_base = design_of(study), case_base_of(study)
    rng = np.random.default_rng()
    while cohort.last_number < up_to:
        noise = AVERAGE_NOISE * rng.uniform(*CARELESSNESS, size=turn_size(_BATCH))
        answers = simulate(case_base, design.profiles, design.elicitations.values(), noise=noise, rng=rng)
        with turn():
            cohort = services.locked_cohort(study, cohort.kind)
            _store(design, cohort, answers, min(len(noise), up_to - cohort.last_number))
            services.queue_scoring(cohort)


def _store(design: Design, cohort: Cohort, simulated: SimulatedAnswers, count: int) -> None:
    subjects = []
    for _ in range(count):
        cohort.last_number += 1
        subjects.append(Subject(cohort=cohort, number=cohort.last_number, step=path.step_count(design), stage=FINISHED))
        services.assign_block_order(design, cohort, subjects[-1])
    cohort.save()
    Subject.objects.bulk_create(subjects)
    insert_answers(
        AnswerRow(subject.pk, step, key, _data(design, simulated, row, key, flipped), 1, subject.last_saved_at)
        for row, subject in enumerate(subjects)
        for step, (key, flipped) in enumerate(path.whole_path(design, subject))
        if key == RANKING or is_question(design, key)
    )


def _data(design: Design, simulated: SimulatedAnswers, row: int, key: str, flipped: bool) -> dict[str, Any]:
    if key == RANKING:
        return {"ranks": simulated.ranks[row].astype(int).tolist()}
    question = question_from(key)
    marks = simulated.marks[question.task][row, design.schema.spans[question.attribute], question.outcome or 0]
    if question.level is None:
        return {"shares": marks.astype(int).tolist(), "flipped": flipped}
    mark = int(marks[question.level])
    return {"position": SCALE_END - mark if flipped else mark, "flipped": flipped}
