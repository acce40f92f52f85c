"""Asking for an export, and the job that makes it in a temporary file and then stores it."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from typing import IO

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from beliefcore.errors import InputError
from beliefcore.files.workbook_writing import CONTENT_TYPE
from elicitation.models import Cohort
from elicitation.services import locked_cohort
from jobs.queue import enqueue
from results.archives import writing
from results.exports import latex, report, workbook
from results.exports.bundle import Bundle
from results.models import Export
from results.scoring import score_new_subjects
from results.snapshot import Snapshot
from studies import audit


@dataclass(frozen=True)
class Format:
    """`passes` is how often making it reads through the subjects, which is how progress is judged."""

    title: str
    description: str
    file_name: str
    content_type: str
    write: Callable[[Bundle, IO[bytes]], None]
    passes: int = 1
    needs_answers: bool = False


FORMATS = {
    "report": Format(
        "Report",
        "Method and results written out, with every table and figure. One HTML file, which prints well.",
        "report.html",
        "text/html; charset=utf-8",
        report.write,
    ),
    "workbook": Format(
        "Workbook",
        "The data, every table and a codebook, as one .xlsx file.",
        "results.xlsx",
        CONTENT_TYPE,
        workbook.write,
        passes=5,
    ),
    "latex": Format(
        "LaTeX tables",
        "Every table, in a document that pdflatex compiles as it is. If your text has a script other than Latin, "
        "beyond plain Greek letters, use XeLaTeX or LuaLaTeX with a font that has it.",
        "tables.tex",
        "application/x-tex",
        latex.write,
    ),
    "archive": Format(
        "Archive",
        "A Psych-DS zip for a repository or another Belieflab: data, design, codebook, seeds, report and checksums. "
        "It has no roster, links or attached files. It does hold what subjects typed, and uploaded subjects’ codes, "
        "so read those before you publish it.",
        "psych-ds.zip",
        "application/zip",
        writing.write,
        passes=6,
        needs_answers=True,
    ),
}


def formats_for(cohort: Cohort) -> dict[str, Format]:
    return {
        name: each for name, each in FORMATS.items() if cohort.kind != Cohort.Kind.PUBLISHED or not each.needs_answers
    }


def current_exports(cohort: Cohort) -> QuerySet[Export]:
    """Those that can be downloaded, are being made, or were refused."""
    return Export.objects.of(cohort) | cohort.exports.filter(made_at=None)


@transaction.atomic
def request_export(cohort: Cohort, format: str) -> Export:
    """It replaces the last one of its format, unless that is still being made."""
    if format not in (formats := formats_for(cohort)):
        raise InputError(f"The formats are {', '.join(formats)}.")
    cohort = locked_cohort(cohort.study, cohort.kind)
    earlier = cohort.exports.filter(format=format).first()
    if earlier and earlier.is_pending:
        return earlier
    if earlier:
        earlier.delete()
    export = cohort.exports.create(format=format)
    _queue(export)
    return export


def record_download(cohort: Cohort, file_name: str) -> None:
    audit.record(cohort.study, audit.Action.EXPORTED, f"{file_name} ({cohort.get_kind_display()})")


def make(file: str) -> None:
    row = Export.objects.filter(file=file)
    export = row.select_related("cohort__study").first()
    if export and not export.is_pending:
        return
    # An attempt that was cut short may have left a file, even one whose row has since gone.
    default_storage.delete(file)
    if not export:
        return
    as_of = timezone.now()
    try:
        scored, size = _store(export)
    except InputError as error:
        row.update(error=str(error))
        return
    erased_at = export.cohort.last_erased_at
    with transaction.atomic():
        unchanged = (
            Cohort.objects.select_for_update(no_key=True).filter(pk=export.cohort_id, last_erased_at=erased_at).first()
        )
        made = unchanged and row.update(made_at=as_of, after_erasure=erased_at, percent=100, scored=scored, size=size)
    if not made:
        # Someone was erased meanwhile, or the study was.
        default_storage.delete(file)
        _queue(export)


def _queue(export: Export) -> None:
    enqueue("results.make_export", topic=export.cohort.study.topic, file=export.file)


def _store(export: Export) -> tuple[int, int]:
    format, read, shown = FORMATS[export.format], 0, 0

    def on_read(count: int) -> None:
        nonlocal read, shown
        read += count
        # The analyses and figures count as one more pass.
        if (percent := 100 * read // ((format.passes + 1) * len(snapshot.places) or 1)) > shown:
            Export.objects.filter(pk=export.pk).update(percent=(shown := percent))

    snapshot = Snapshot.take(export.cohort, on_read)
    score_new_subjects(export.cohort)
    bundle = Bundle(snapshot)
    with tempfile.TemporaryFile() as draft:
        format.write(bundle, draft)
        default_storage.save(export.file, File(draft))
    return len(bundle.sample.members), default_storage.size(export.file)
