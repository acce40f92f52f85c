"""Saving a subject's steps. `submit` returns only after the answer is committed."""

from datetime import datetime, timedelta

from django.db import IntegrityError, transaction
from django.utils import timezone

from beliefcore.errors import InputError
from elicitation import outreach, path, step_queries
from elicitation.models import FINISHED, Cohort, HandInFile, Subject
from elicitation.steps import RANKING
from elicitation.steps.base import Fields, Step, whole_number
from elicitation.steps.hand_in import content_of
from jobs.queue import enqueue
from jobs.turns import note_a_subject
from studies.design import Design
from studies.models import Study
from studies.selectors import design_of

_LONGEST_TIME_MS = 10**11


class StaleStepError(InputError):
    """The step already has a different answer."""


class UnavailableError(InputError):
    """The study takes no answers now."""


def require_open(study: Study) -> None:
    if study.state != Study.State.OPEN:
        raise UnavailableError(design_of(study).words["paused" if study.state == Study.State.PAUSED else "closed"])


def waiting_notice(design: Design, moment: datetime) -> str:
    local = moment.astimezone(design.zone)
    return design.say("waiting", date=f"{local:%Y-%m-%d}", time=f"{local:%H:%M}", zone=design.protocol.time_zone)


def locked_cohort(study: Study, kind: str) -> Cohort:
    """The cohort, held until the transaction ends so that its counters can be changed."""
    cohort, _ = Cohort.objects.select_for_update(no_key=True).get_or_create(study=study, kind=kind)
    cohort.study = study
    return cohort


def submit(subject: Subject, fields: Fields) -> None:
    """Save the step that `fields` names and move `subject` on. Repeating a saved answer changes nothing."""
    design = design_of(subject.cohort.study)
    number = whole_number(fields.get("step"), 0, subject.step)
    if number is None or (step := path.step_at(design, subject, number)) is None:
        raise InputError(design.words["unknown_step"])
    if number == subject.step:
        require_open(subject.cohort.study)
        if moment := path.opens_at(step, subject):
            raise UnavailableError(waiting_notice(design, moment))
        try:
            return _save(subject, step, fields)
        except IntegrityError:
            # Another request saved this step, or erased the subject, between our read and our write.
            subject.refresh_from_db()
    if not _repeats_saved_answer(subject, number, step, fields):
        raise StaleStepError(design.words["stale_step"])
    return None


def queue_scoring(cohort: Cohort) -> None:
    enqueue("results.score_cohort", topic=cohort.study.topic, delay=timedelta(seconds=0.3), cohort_id=cohort.pk)


def assign_block_order(design: Design, cohort: Cohort, subject: Subject) -> None:
    """Give the subject the least-filled order. The caller holds the cohort's lock, and saves both."""
    subject.block_order = path.least_filled_order(design, cohort.block_orders)
    subject.plan = path.plan_for(design, subject.block_order, subject.seed)
    cohort.block_orders[subject.block_order] = cohort.block_orders.get(subject.block_order, 0) + 1


def _save(subject: Subject, step: Step, fields: Fields) -> None:
    design, data, now = step.design, step.read(fields), timezone.now()
    browser_time = whole_number(fields.get("milliseconds"), 0, _LONGEST_TIME_MS)
    server_time = (now - subject.last_saved_at) // timedelta(milliseconds=1) if subject.step else None
    answer = step_queries.AnswerRow(
        subject.pk,
        subject.step,
        step.key,
        data,
        wording_version=whole_number(fields.get("version"), 1, design.version) or design.version,
        saved_at=now,
        milliseconds=server_time if browser_time is None else browser_time,
        timed_by_browser=browser_time is not None,
    )
    note_a_subject()
    with transaction.atomic(savepoint=False):
        # The unique step number makes this insert the gate: of two racing requests, one passes.
        step_queries.insert_answers([answer])
        if "file" in data:
            HandInFile.objects.create(answer=subject.answers.get(step=subject.step), content=content_of(fields["file"]))
        if step.key == RANKING:
            # Assigned only now, so that those who leave during training do not unbalance the orders.
            cohort = locked_cohort(subject.cohort.study, subject.cohort.kind)
            assign_block_order(design, cohort, subject)
            cohort.save(update_fields=["block_orders"])
            Subject.objects.filter(pk=subject.pk).update(block_order=subject.block_order, plan=subject.plan)
        following = path.step_at(design, subject, subject.step + 1)
        subject.step, subject.last_saved_at = subject.step + 1, now
        subject.stage = following.stage if following else FINISHED
        step_queries.save_progress(subject)
        if step.opening.waits:
            outreach.cancel_opening_mail(subject)
        if following is None:
            queue_scoring(subject.cohort)
        elif moment := path.opens_at(following, subject):
            outreach.mail_when_open(subject, moment)


def _repeats_saved_answer(subject: Subject, number: int, step: Step, fields: Fields) -> bool:
    try:
        data = step.read(fields)
    except InputError:
        return False
    return subject.answers.values_list("data", flat=True).get(step=number) == data
