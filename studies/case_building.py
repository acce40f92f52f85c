"""Asking for a draft's cases, and storing them when the job has made them."""

import secrets
from uuid import uuid4

import numpy as np
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from beliefcore.arrays import apportion
from beliefcore.cases import CaseBase
from beliefcore.design.profiles import FEWEST_RANKED, MOST_RANKED
from beliefcore.errors import InputError
from beliefcore.files.limits import DEFAULT_LIMITS
from jobs.queue import enqueue
from studies import audit
from studies.case_set import CaseSet, Origin, Row, Shown
from studies.documents import validated
from studies.models import CaseSource, StoredCases, Study
from studies.protocol import Protocol
from studies.recipes import Generate, Import, Inspect, Request
from studies.selectors import case_set_of, design_of, origin_of
from studies.starters import imported_variables
from studies.versions import locked_draft, store_draft


def new_seed() -> int:
    return secrets.randbelow(10_000)


@transaction.atomic
def request_cases(study: Study, recipe: Generate | Import | Inspect, **changes: object) -> None:
    locked_draft(study)
    state = {"recipe": Request(recipe=recipe).model_dump_json(), "request": uuid4(), "error": "", "suggestion": None}
    CaseSource.objects.update_or_create(study=study, defaults=state | changes)
    if not isinstance(recipe, Inspect):
        audit.record(study, audit.Action.EDITED, "The draft: cases")
    enqueue("studies.build_cases", topic=study.topic, study_id=study.pk)


def upload_table(study: Study, upload: UploadedFile) -> None:
    DEFAULT_LIMITS.check_size(upload.size or 0, str(upload.name))
    # The file is written before any lock is taken.
    stored = default_storage.save(f"uploads/{uuid4().hex}", upload)
    try:
        with transaction.atomic():
            locked_draft(study)
            discard_source(study)
            request_cases(study, Inspect(), file=stored, file_name=str(upload.name)[:200])
            audit.record(study, audit.Action.UPLOADED, "A table of cases: received")
    except Exception:
        default_storage.delete(stored)
        raise


def discard_source(study: Study) -> None:
    """An uploaded table may hold more about people than the study uses, so it is not kept for long."""
    for source in CaseSource.objects.filter(study=study):
        source.delete()
        transaction.on_commit(lambda file=source.file: file.delete(save=False))  # type: ignore[misc]


def store_cases(study: Study, case_base: CaseBase, origin: Origin) -> None:
    """Make these the draft's cases, and fit the protocol to them. The caller holds the draft's lock."""
    protocol = design_of(study).protocol
    document = protocol.model_dump(mode="json")
    if origin.kind == "imported":
        *document["attributes"], document["outcome"] = imported_variables(
            case_base.schema, origin, protocol, origin_of(study)
        )
    size = _training_size(protocol, case_base, origin)
    if protocol.waves and size != protocol.training_size:
        document["waves"] = document["waves"][:size]
        shares = np.array([wave["size"] for wave in document["waves"]], dtype=np.float64)
        for wave, extra in zip(document["waves"], apportion(shares, size - len(shares)).tolist(), strict=True):
            wave["size"] = 1 + extra
    protocol = validated(Protocol, document)
    case_set = CaseSet.prepare(protocol, case_base, origin)
    store_draft(study, protocol)
    StoredCases.objects.update_or_create(study=study, defaults=case_set.model_dump(mode="json"))


def _training_size(protocol: Protocol, case_base: CaseBase, origin: Origin) -> int:
    """As many as were asked for, if the table has them. A generated table is balanced enough to be studied whole."""
    outcomes = case_base.counts.sum(axis=0)
    if origin.kind == "generated" and protocol.training_size >= outcomes.sum():
        return int(outcomes.sum())
    return min(protocol.training_size, int(2 * outcomes.min() if protocol.balanced_training else outcomes.sum()))


@transaction.atomic
def choose_profiles(study: Study, profiles: list[Row]) -> None:
    locked_draft(study)
    case_set = case_set_of(study)
    if case_set is None or not {tuple(row[:-2]) for row in case_set.tally}.issuperset(profiles):
        raise InputError("The cases have changed since that page was drawn. Choose again.")
    if not FEWEST_RANKED <= len(set(profiles)) <= MOST_RANKED:
        raise InputError(f"Choose {FEWEST_RANKED} to {MOST_RANKED} profiles to rank, not {len(set(profiles))}.")
    shown = Shown(profiles=tuple(sorted(set(profiles))), training=case_set.shown.training)
    StoredCases.objects.filter(study=study).update(shown=shown.model_dump(mode="json"))
    audit.record(study, audit.Action.EDITED, "The draft: profiles to rank")
