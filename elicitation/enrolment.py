"""Becoming a subject, and ceasing to be one."""

import random
from collections.abc import Mapping

from django.db import IntegrityError, transaction
from django.utils import timezone

from beliefcore.errors import InputError
from elicitation import step_queries
from elicitation.models import Cohort, Subject
from elicitation.services import UnavailableError, locked_cohort, queue_scoring, require_open, submit
from elicitation.steps.base import Fields
from studies import audit
from studies.models import Contact, Study, secret_token
from studies.recruiters import RECRUITERS
from studies.selectors import design_of

# Held only until the commit. They lie far above any real number, and two who draw the same one take turns.
_PROVISIONAL_NUMBERS = range(2**30, 2**31)


def admit(study: Study, query: Mapping[str, object]) -> Contact | None:
    """Check that the open link takes someone new. A recruiter's person is returned as an unsaved contact."""
    require_open(study)
    design, contact = design_of(study), None
    if not study.link_is_open:
        raise UnavailableError(design.words["invited_only"])
    if recruiter := RECRUITERS.get(study.recruiter):
        if (identity := recruiter.identify(query)) is None:
            raise UnavailableError(design.say("id_missing", recruiter=recruiter.title))
        contact = Contact(study=study, outside_id=identity[0], recruiter_values=identity[1])
        if study.contacts.filter(outside_id=contact.outside_id).exists():
            raise UnavailableError(design.words["id_used"])
    if study.cap is not None and _places_taken(study) >= study.cap:
        raise UnavailableError(design.words["full"])
    return contact


def join(study: Study, token: str, fields: Fields, *, query: Mapping[str, object] | None = None) -> Subject:
    """Make a subject and save their consent. With a `query` they came by the open link, and otherwise by the roster.

    Sending the same `token` again finds the same subject. One just taken off the roster gives `Contact.DoesNotExist`.
    """
    try:
        # Read first, since on SQLite a transaction keeps every other writer waiting.
        contact = None if query is None else admit(study, query)
        cohort = study.cohorts.filter(kind=Cohort.Kind.PEOPLE).first()
        with transaction.atomic():
            if query is None:
                study.contacts.select_for_update().get(token=token)
            elif contact:
                contact.token = token
                contact.save()
            cohort = cohort or study.cohorts.get_or_create(kind=Cohort.Kind.PEOPLE)[0]
            subject = _add_unnumbered(cohort, token)
            submit(subject, fields)
            # From here to the commit people pass one at a time, so as little as can be is left for it.
            step_queries.give_number(subject)
            cap = None if query is None else study.cap
            if cap is not None and subject.number > cap and _places_taken(study) > cap:
                raise UnavailableError(design_of(study).words["full"])
    except (IntegrityError, UnavailableError):
        if earlier := Subject.objects.filter(token=token).first():
            return earlier
        if query is not None:
            admit(study, query)  # Someone may have joined with the same outside id at the same moment.
        raise
    return subject


@transaction.atomic
def enrol_automated(study: Study) -> Subject:
    """A place for a program. It takes the same steps as a person, from consent on, and is never counted with people."""
    if study.state != Study.State.OPEN:
        raise UnavailableError("Automated subjects can join only while the study is open.")
    subject = _add_unnumbered(locked_cohort(study, Cohort.Kind.AUTOMATED), secret_token())
    step_queries.give_number(subject)
    return subject


def _add_unnumbered(cohort: Cohort, token: str) -> Subject:
    return Subject.objects.create(cohort=cohort, number=random.choice(_PROVISIONAL_NUMBERS), token=token)


def _places_taken(study: Study) -> int:
    return Subject.objects.filter(cohort__study=study, cohort__kind=Cohort.Kind.PEOPLE, label="").count()


@transaction.atomic
def erase(study: Study, token: str) -> None:
    """Delete all that is held on whoever has this personal link. Only a count remains."""
    study.contacts.filter(token=token).delete()
    study.roster_uploads.filter(failed=True).delete()  # A refusal may quote their address.
    if not (subject := Subject.objects.filter(token=token, cohort__study=study).first()):
        return
    cohort = locked_cohort(study, subject.cohort.kind)
    if not Subject.objects.filter(pk=subject.pk).delete()[0]:
        return
    if subject.block_order in cohort.block_orders:
        cohort.block_orders[subject.block_order] -= 1
    cohort.erased, cohort.last_erased_at = cohort.erased + 1, timezone.now()
    cohort.save()
    audit.record(study, audit.Action.ERASED, f"Subject {subject.number} of the {cohort.get_kind_display().lower()}")
    queue_scoring(cohort)


@transaction.atomic
def remove_from_roster(contact: Contact) -> None:
    # A join that is under way holds this lock.
    Contact.objects.select_for_update().filter(pk=contact.pk).first()
    if Subject.objects.filter(token=contact.token).exists():
        raise InputError("That person has started. To erase them with their answers, open their subject page.")
    contact.delete()
    audit.record(contact.study, audit.Action.ERASED, "Someone on the roster, who had not started")
