"""Making a closed study from an archive. All of it is checked before any of it is stored."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

from django.contrib.auth.models import User
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import Max

from beliefcore.errors import InputError
from beliefcore.files.limits import DEFAULT_LIMITS
from elicitation import path
from elicitation.models import Cohort, Subject
from elicitation.services import queue_scoring
from elicitation.step_queries import AnswerRow, insert_answers
from elicitation.steps.base import typed_text
from jobs.queue import enqueue
from jobs.turns import turn, turn_size
from results.archives.documents import ANSWER_FIELDS, SUBJECT_FIELDS, SubjectRecord
from results.archives.reading import Archive
from results.models import ArchiveLoad, Exclusion, discard_file
from studies import audit, services, versions
from studies.design import Design
from studies.models import Study

MOST_AT_ONCE = 3
_BATCH = 10


def request_load(owner: User, upload: UploadedFile) -> ArchiveLoad:
    name = typed_text(upload.name)[:200]
    DEFAULT_LIMITS.check_size(upload.size or 0, name)
    if owner.archive_loads.filter(is_done=False).count() >= MOST_AT_ONCE:
        raise InputError(f"{MOST_AT_ONCE} of your archives are still being loaded. Wait for one to finish.")
    pending = ArchiveLoad(owner=owner, name=name)
    # The file is written before any lock is taken.
    pending.file = default_storage.save(pending.file, upload)
    with transaction.atomic():
        pending.save()
        enqueue("results.load_archive", topic=pending.topic, load_id=pending.pk)
    return pending


def load(load_id: int) -> None:
    row = ArchiveLoad.objects.filter(pk=load_id)
    if not (pending := row.filter(is_done=False).first()):
        return
    cohort, error = None, ""
    try:
        with default_storage.open(pending.file) as file:
            archive = Archive(file.read(), pending.name)
        cohort = pending.study.cohorts.get(kind=archive.cohort.kind) if pending.study else _create(pending, archive)
        _fill(pending, cohort, archive)
    except InputError as refusal:
        error = typed_text(refusal)
    with transaction.atomic():
        row.update(is_done=True, percent=100, error=error)
        discard_file(pending)
        if cohort:
            queue_scoring(cohort)


def _create(pending: ArchiveLoad, archive: Archive) -> Cohort:
    record, (first, *later) = archive.cohort, archive.protocols
    orders = Counter(subject.block_order for subject in archive.subjects() if subject.block_order)
    with transaction.atomic(), audit.acting_as(pending.owner):
        study = services.create_study(pending.owner, first, archive.cases)
        services.launch(study)
        for protocol in later:
            versions.store_wording_fix(study, first, protocol)
        services.set_state(study, Study.State.CLOSED)
        Study.objects.filter(pk=study.pk).update(launched_at=record.launched_at)
        audit.record(
            study,
            audit.Action.UPLOADED,
            f"An archive of {record.subjects:,} subjects, launched on {record.launched_at:%Y-%m-%d}",
        )
        cohort = Cohort.objects.create(
            study=study, kind=record.kind, last_number=record.last_number, erased=record.erased, block_orders=orders
        )
        for numbers in record.reruns:
            cohort.reruns.create(numbers=numbers)
        ArchiveLoad.objects.filter(pk=pending.pk).update(study=study)
    return cohort


def _fill(pending: ArchiveLoad, cohort: Cohort, archive: Archive) -> None:
    """A second attempt goes on from where the first one stopped."""
    stored = cohort.subjects.aggregate(last=Max("number"))["last"] or 0
    remaining = (subject for subject in archive.subjects() if subject.number > stored)
    while batch := list(islice(remaining, turn_size(_BATCH))):
        subjects = [_subject(archive.design, cohort, record) for record in batch]
        with turn():
            if not ArchiveLoad.objects.filter(pk=pending.pk).update(
                percent=100 * batch[-1].number // archive.cohort.last_number
            ):
                return
            _store(subjects, batch)


def _subject(design: Design, cohort: Cohort, record: SubjectRecord) -> Subject:
    plan = path.plan_for(design, record.block_order, record.seed) if record.block_order else []
    return Subject(cohort=cohort, plan=plan, **{name: getattr(record, name) for name in SUBJECT_FIELDS})


def _store(subjects: Sequence[Subject], records: Sequence[SubjectRecord]) -> None:
    Subject.objects.bulk_create(subjects)
    pairs = list(zip(subjects, records, strict=True))
    insert_answers(
        AnswerRow(
            subject.pk,
            data=answer.data.model_dump(exclude_unset=True),
            **{name: getattr(answer, name) for name in ANSWER_FIELDS},
        )
        for subject, record in pairs
        for answer in record.answers
    )
    Exclusion.objects.bulk_create(
        Exclusion(subject=subject, reason=record.excluded_because)
        for subject, record in pairs
        if record.excluded_because
    )
