"""Who is mailed, and when."""

from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone

from beliefcore.errors import InputError
from elicitation import path
from elicitation.models import Subject
from jobs.queue import enqueue
from jobs.turns import turn
from studies import mail
from studies.design import Design
from studies.models import Contact, Mail, Study
from studies.selectors import design_of

INVITATION, REMINDER = "invitation", "reminder"
_BATCH = 250


def _addressable() -> QuerySet[Contact]:
    return Contact.objects.exclude(email="")


def mail_subject(subject: Subject, purpose: str, at: datetime | None = None) -> None:
    contact = _addressable().filter(token=subject.token).values_list("pk", flat=True)
    mail.schedule(subject.cohort.study, contact, purpose, at=at)


def mail_when_open(subject: Subject, moment: datetime) -> None:
    mail_subject(subject, f"opening:{subject.step}", moment)


def cancel_opening_mail(subject: Subject) -> None:
    """Whoever has done a part needs no word that it is open."""
    Mail.objects.filter(contact__token=subject.token, purpose__startswith="opening:", state=Mail.State.WAITING).delete()


def request_mailing(study: Study, kind: str) -> None:
    """Invite everyone who has not been invited, or remind those who could carry on, at most once a day."""
    if not mail.can_send():
        raise InputError("Mail is not set up on this server. Download the roster, and send its links yourself.")
    if study.state != Study.State.OPEN:
        raise InputError("Mail is sent only while the study is open.")
    today = timezone.now().astimezone(design_of(study).zone).date()
    purpose = INVITATION if kind == INVITATION else f"{REMINDER}:{today}"
    enqueue("elicitation.mail_roster", topic=study.topic, study_id=study.pk, purpose=purpose)


def schedule_for_roster(study: Study, purpose: str) -> None:
    design, contacts, after = design_of(study), _addressable().filter(study=study).order_by("pk"), 0
    while batch := dict(contacts.filter(pk__gt=after).values_list("token", "pk")[:_BATCH]):
        after = max(batch.values())
        started = Subject.objects.in_bulk(batch, field_name="token")
        due = batch.keys() - started.keys()
        if purpose != INVITATION:
            invitations = Mail.objects.filter(contact__in=batch.values(), purpose=INVITATION)
            due &= set(invitations.values_list("contact__token", flat=True))
            due |= {token for token, subject in started.items() if _can_carry_on(design, subject)}
        with turn():
            mail.schedule(study, sorted(batch[token] for token in due), purpose)


def _can_carry_on(design: Design, subject: Subject) -> bool:
    step = path.step_at(design, subject, subject.step)
    return step is not None and path.opens_at(step, subject) is None
