"""The job that adds an upload's subjects: all of them, or none."""

from itertools import islice

from django.db import transaction
from django.db.models import F

from beliefcore.errors import InputError
from beliefcore.files.problems import BadRowsError
from beliefcore.files.spelling import counted
from beliefcore.files.table import read_table
from elicitation import path
from elicitation.models import FINISHED, STAGING, AnswerUpload, Cohort, Subject
from elicitation.paper.reading import Steps, read_subjects
from elicitation.services import locked_cohort, queue_scoring
from elicitation.step_queries import AnswerRow, insert_answers
from jobs.turns import turn, turn_size
from studies.selectors import design_of

_BATCH = 15


def load(upload: AnswerUpload) -> None:
    """Subjects are written a few at a time to a hidden cohort, and one statement then moves them to the people."""
    study = upload.study
    waiting = AnswerUpload.objects.filter(pk=upload.pk, state=AnswerUpload.State.WAITING)
    try:
        table = read_table(bytes(upload.content), upload.file_name)
        subjects = read_subjects(study, table)
    except InputError as error:
        waiting.update(state=AnswerUpload.State.REFUSED, content=b"", **_refusal(error))
        return
    # In one transaction, so that an earlier attempt that is still running fails whole and cannot add a part.
    Cohort.with_staging.filter(study=study, kind=STAGING).delete()
    staging = Cohort.with_staging.create(study=study, kind=STAGING)
    numbered = enumerate(subjects.items(), 1)
    while batch := list(islice(numbered, turn_size(_BATCH))):
        _stage(staging, batch)
    with transaction.atomic():
        people = locked_cohort(study, Cohort.Kind.PEOPLE)
        added = {"first_number": people.last_number + 1, "count": len(subjects), "message": " ".join(table.notes)}
        if waiting.update(state=AnswerUpload.State.ADDED, content=b"", **added):
            staging.subjects.update(cohort=people, number=F("number") + people.last_number)
            people.last_number += len(subjects)
            people.save(update_fields=["last_number"])
            queue_scoring(people)
        staging.delete()


def _refusal(error: InputError) -> dict[str, object]:
    if not isinstance(error, BadRowsError):
        return {"message": str(error)}
    problems, source = error.problems, error.problems.source
    return {
        "message": f"{counted(len(problems), source.unit)} of {source.name} cannot be used.",
        "problems": [(problem.line, problem.cause) for problem in problems],
    }


@turn()
def _stage(staging: Cohort, batch: list[tuple[int, tuple[str, Steps]]]) -> None:
    end, version = path.step_count(design_of(staging.study)), staging.study.version
    subjects = Subject.objects.bulk_create(
        Subject(cohort=staging, number=number, label=label, step=end, stage=FINISHED) for number, (label, _) in batch
    )
    insert_answers(
        AnswerRow(subject.pk, step, key, data, version, subject.last_saved_at)
        for subject, (_, (_, steps)) in zip(subjects, batch, strict=True)
        for step, (key, data) in enumerate(steps)
    )
