"""The statements that a whole lecture hall runs at once. Building them with the ORM took a third of a step's CPU."""

import json
from collections.abc import Iterable
from datetime import datetime
from typing import Any, NamedTuple

from django.db import connection

from elicitation.models import Answer, Cohort, Subject
from studies.inserting import insert_rows
from studies.models import Study

_FIND = """
    SELECT subject.*, cohort.kind, cohort.study_id, study.code, study.state, study.version, study.recruiter
    FROM elicitation_subject subject
    JOIN elicitation_cohort cohort ON cohort.id = subject.cohort_id
    JOIN studies_study study ON study.id = cohort.study_id
    WHERE subject.token = %s
"""
_MOVE_ON = "UPDATE elicitation_subject SET step = %s, stage = %s, last_saved_at = %s WHERE id = %s"
_FIND_STUDY = "SELECT * FROM studies_study WHERE code = %s AND state <> %s"
_COUNT_ONE = "UPDATE elicitation_cohort SET last_number = last_number + 1 WHERE id = %s RETURNING last_number"
_NUMBER = "UPDATE elicitation_subject SET number = %s WHERE id = %s"


class AnswerRow(NamedTuple):
    """An answer's columns. A model object takes longer to make than its row takes to store."""

    subject_id: int
    step: int
    key: str
    data: dict[str, Any]
    wording_version: int
    saved_at: datetime
    milliseconds: int | None = None
    timed_by_browser: bool = False


def launched_study(code: str) -> Study | None:
    return next(iter(Study.objects.raw(_FIND_STUDY, [code.lower(), Study.State.DRAFT.value])), None)


def give_number(subject: Subject) -> None:
    """The next of their cohort, which is then locked until the transaction ends."""
    with connection.cursor() as cursor:
        cursor.execute(_COUNT_ONE, [subject.cohort_id])
        subject.number = cursor.fetchall()[0][0]
        cursor.execute(_NUMBER, [subject.number, subject.pk])


def subject_with_study(token: str) -> Subject | None:
    """Fields of the cohort and study that a step does not need are loaded when first used."""
    found: Any
    for found in Subject.objects.raw(_FIND, [token]):
        study = _partly_loaded(
            Study,
            id=found.study_id,
            code=found.code,
            state=found.state,
            version=found.version,
            recruiter=found.recruiter,
        )
        found.cohort = _partly_loaded(Cohort, id=found.cohort_id, study_id=found.study_id, kind=found.kind)
        found.cohort.study = study
        return found
    return None


def insert_answers(answers: Iterable[AnswerRow]) -> None:
    rows = (
        (subject_id, step, key, json.dumps(data), version, _stored(at), *timing)
        for subject_id, step, key, data, version, at, *timing in answers
    )
    insert_rows(Answer, AnswerRow._fields, rows)


def save_progress(subject: Subject) -> None:
    with connection.cursor() as cursor:
        cursor.execute(_MOVE_ON, [subject.step, subject.stage, _stored(subject.last_saved_at), subject.pk])


def _partly_loaded(model: type[Study | Cohort], **values: object) -> Any:
    names = [field.attname for field in model._meta.concrete_fields if field.attname in values]
    return model.from_db(connection.alias, names, [values[name] for name in names])


def _stored(moment: datetime) -> Any:
    return connection.ops.adapt_datetimefield_value(moment)
