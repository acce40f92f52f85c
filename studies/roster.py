"""Adding people to a study's roster. The rows are made by a job, so that no request waits on a long list."""

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from beliefcore.errors import InputError
from beliefcore.files.limits import Limits
from jobs.queue import enqueue
from studies import audit
from studies.models import RosterUpload, Study

ROSTER_LIMITS = Limits(megabytes=20, rows=100_000)


def upload_roster(study: Study, upload: UploadedFile) -> None:
    ROSTER_LIMITS.check_size(upload.size or 0, str(upload.name))
    _request(study, content=upload.read(), file_name=str(upload.name)[:200])


def add_unnamed_places(study: Study, count: int) -> None:
    if not 1 <= count <= ROSTER_LIMITS.rows:
        raise InputError(f"Ask for 1 to {ROSTER_LIMITS.rows:,} links.")
    _request(study, unnamed=count)


@transaction.atomic
def _request(study: Study, **what: object) -> None:
    # A refusal quotes people's addresses, and is of no more use.
    study.roster_uploads.filter(failed=True).delete()
    upload = RosterUpload.objects.create(study=study, **what)
    detail = f"Roster upload {upload.pk}: received" if upload.file_name else f"{upload.unnamed:,} unnamed places"
    audit.record(study, audit.Action.UPLOADED, detail)
    enqueue("studies.load_roster", topic=study.topic, upload_id=upload.pk)
