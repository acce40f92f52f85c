"""Archives, as uploaded."""

import json
from functools import partial
from hashlib import sha256

from results.archives import documents
from results.archives.loading import request_load
from results.models import ArchiveLoad
from studies.builtin import credit_rating
from studies.study_file import StudyFile
from tests.limits.capped import MB, Case
from tests.limits.designs import protocol
from tests.limits.making import owner, upload, zipped
from tests.subjects import run_jobs

WHEN = "2030-01-01T00:00:00Z"


def archive_with(lines="", listed=0, **changes):
    design, cases = credit_rating()
    cohort = {"kind": "people", "launched_at": WHEN, "earlier_protocols": [], "reruns": []}
    parts = {
        documents.STUDY: StudyFile(format="belieflab-study", version=1, protocol=design, cases=cases).model_dump_json(),
        documents.COHORT: json.dumps(cohort | {"subjects": 1, "last_number": 1, "erased": 0} | changes),
        documents.SUBJECTS: lines,
    }
    parts = {name: text.encode() for name, text in parts.items()} | dict.fromkeys(map(str, range(listed)), b"")
    files = {name: {"sha256": sha256(data).hexdigest(), "bytes": len(data)} for name, data in parts.items()}
    manifest = {"format": "belieflab-archive", "version": 1, "made_at": WHEN, "software": {}, "seeds": {}}
    return zipped(parts | {documents.MANIFEST: json.dumps(manifest | {"files": files}).encode()})


def with_steps(count):
    answer = {"step": 0, "key": "consent", "data": {}, "wording_version": 1, "milliseconds": 1, "saved_at": WHEN}
    subject = {"number": 1, "label": "", "seed": 1, "step": 0, "stage": "", "block_order": "", "reasoning_style": ""}
    subject |= {"joined_at": WHEN, "last_saved_at": WHEN, "excluded_because": None}
    return archive_with(json.dumps(subject | {"answers": [answer | {"timed_by_browser": True}] * count}) + "\n")


def archive(data):
    pending = request_load(owner(), upload(data, "study.zip"))
    run_jobs()
    return ArchiveLoad.objects.get(pk=pending.pk).error


def behind_others():
    for _ in range(3):
        request_load(owner(), upload(b"", "study.zip"))
    return archive_with()


READING, DOCUMENTS = "archives.reading", "archives.documents"
CASES = {
    "archive size": Case(archive, lambda: bytes(51 * MB), "limit of 50 MB", "results: zip | 50 MB"),
    "archive files": Case(
        archive,
        lambda: zipped(dict.fromkeys(map(str, range(20_000)), b"")),
        "more than 2,000 files",
        "results: 2,000 entries",
    ),
    "archive files listed": Case(
        archive,
        partial(archive_with, listed=1900),
        "at most 500 items",
        "results: 500 listed",
        f"{DOCUMENTS}.MOST_FILES",
    ),
    "archive unpacked": Case(
        archive,
        lambda: zipped({"data": 1}, {"data": 1001}),
        "limit of 1,000 MB",
        "results: 1,000 MB unpacked",
        f"{READING}.MOST_UNPACKED_MEGABYTES",
    ),
    "archive document": Case(
        archive,
        lambda: zipped({documents.MANIFEST: 600}),
        "limit of 20 MB",
        "results: line | 20 MB",
        f"{READING}.MOST_DOCUMENT_MEGABYTES",
    ),
    "archive line": Case(
        archive,
        lambda: archive_with(" " * 100 * MB),
        "longer than 4 MB",
        "results: and 4 MB",
        f"{READING}.MOST_LINE_MEGABYTES",
    ),
    "archive subjects": Case(
        archive,
        partial(archive_with, subjects=10**8),
        "or equal to 100000",
        "results: Subjects | 100,000",
        f"{DOCUMENTS}.MOST_SUBJECTS",
    ),
    "archive steps": Case(
        archive, partial(with_steps, 20_000), "at most 1000 items", "results: 1,000 steps", f"{DOCUMENTS}.MOST_STEPS"
    ),
    "archive versions": Case(
        archive,
        lambda: archive_with(earlier_protocols=[protocol()] * 2000),
        "at most 1000 items",
        "results: 1,000 versions",
        f"{DOCUMENTS}.MOST_VERSIONS",
    ),
    "archives under way": Case(
        archive, behind_others, "3 of your archives", "results: researcher | 3", "archives.loading.MOST_AT_ONCE"
    ),
}
