"""The job that turns an uploaded list into contacts. A list with a bad row adds nobody."""

import re
from collections.abc import Iterable
from email.utils import parseaddr
from itertools import islice

import numpy as np
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import transaction

from beliefcore.arrays import Flags
from beliefcore.errors import InputError
from beliefcore.files.column import Column
from beliefcore.files.problems import Problems
from beliefcore.files.spelling import counted, fold_name, listed
from beliefcore.files.table import Table, read_table
from jobs.turns import turn, turn_size
from studies import audit
from studies.inserting import insert_rows
from studies.models import Contact, RosterUpload
from studies.roster import ROSTER_LIMITS
from studies.roster_names import Person, correct_names

_BATCH = 100
_COLUMNS = ("token", "study_id", "name", "email", "outside_id")
_LONGEST = 254
_HEADINGS = {
    "name": "(full |student |participant )?name",
    "first name": "(first|given) ?names?|forename",
    "last name": "(last|family) ?name|surname",
    "email": r"(.*\b)?(e-? ?)?mail( ?address)?( ?\(.*\))?",
    "id": "((student|participant|outside|user) ?)?(id|number|id number)",
}


def load(upload: RosterUpload) -> None:
    try:
        people, notes = _read(upload) if upload.file_name else ([("", "", "")] * upload.unnamed, [])
    except InputError as error:
        _finish(upload, f"Nobody was added. {error}", "refused, and nobody was added", failed=True)
        return
    study = upload.study
    # The same upload always makes the same links, so a job that runs twice adds nobody twice.
    remaining = ((study.token_for(f"roster:{upload.pk}:{row}"), study.pk, *person) for row, person in enumerate(people))
    added = 0
    while rows := list(islice(remaining, turn_size(_BATCH))):
        with turn():
            new = insert_rows(Contact, _COLUMNS, rows, ignore_conflicts=True)
        # Some that were there may be an earlier attempt's.
        added += new if new == len(rows) else Contact.objects.filter(token__in=[row[0] for row in rows]).count()
    outcome, corrected = f"Added {added:,} to the roster.", 0
    if added < len(people):
        outcome += f" {len(people) - added:,} had an address or id that was already there."
        if corrected := correct_names(study, people):
            outcome += f" Corrected {counted(corrected, 'name')}."
    # The page shows what follows the first line as a warning.
    message = f"{outcome}\n{' '.join(notes)}".strip()
    _finish(upload, message, f"accepted, {added:,} added, {counted(corrected, 'name')} corrected", failed=False)


@transaction.atomic
def _finish(upload: RosterUpload, message: str, for_audit: str, *, failed: bool) -> None:
    """The message may quote the file, so the audit trail gets words of its own."""
    waiting = RosterUpload.objects.filter(pk=upload.pk, message="")
    if waiting.update(content=b"", message=message, failed=failed) and upload.file_name:
        audit.record(upload.study, audit.Action.UPLOADED, f"Roster upload {upload.pk}: {for_audit}")


def _read(upload: RosterUpload) -> tuple[list[Person], list[str]]:
    """The people, and notes on what was not used."""
    table = read_table(bytes(upload.content), upload.file_name, limits=ROSTER_LIMITS)
    # A bare list of addresses has no header, so what was read as one is its first line.
    if all("@" in name for name in table.names):
        listed_people = [
            _person("", text, "") for column in table.columns for text in (column.name, *column.texts()) if text
        ]
        if bad := [email for _, email, _ in listed_people if _is_bad_address(email)]:
            raise InputError(f"{table.source.name}: {listed(bad)} cannot be used as an email address.")
        return listed_people, list(table.notes)
    found = {field: _headed(table, pattern) for field, pattern in _HEADINGS.items()}
    found["email"] = found["email"] or next((each for each in table.columns if len(table) and "@" in each[0]), None)
    if not len(table) or not any(found.values()):
        cause = f"it needs a column headed name, email or id, and has {listed(table.names)}"
        raise InputError(f"{table.header_place}: {cause if len(table) else 'there is nobody below this header'}.")
    cells = zip(*(column.texts() if column else [""] * len(table) for column in found.values()), strict=True)
    people = [_person(name or f"{first} {last}", email, outside_id) for name, first, last, email, outside_id in cells]
    problems = Problems(table.source)
    problems.add(
        _flags(max(map(len, person)) > _LONGEST for person in people),
        lambda row: f"a cell is longer than {_LONGEST} characters.",
    )
    problems.add(
        _flags(_is_bad_address(email) for _, email, _ in people),
        lambda row: f"“{people[row][1]}” is not an email address.",
    )
    problems.raise_if_any()
    people = [person for person in people if any(person)]
    ignored = [column.name for column in table.columns if column not in found.values()]
    unreachable = sum(not email for _, email, _ in people)
    notes = {
        f"Left out these columns: {listed(ignored)}.": ignored,
        f"{unreachable:,} cannot be mailed, having no address.": unreachable,
    }
    return people, [*table.notes, *(note for note, applies in notes.items() if applies)]


def _headed(table: Table, heading: str) -> Column | None:
    return next((column for column in table.columns if re.fullmatch(heading, fold_name(column.name))), None)


def _person(name: str, email: str, outside_id: str) -> Person:
    if email.endswith(">") and (parts := parseaddr(email))[1]:
        name, email = name.strip() or parts[0], parts[1]
    return " ".join(name.split()), email.lower(), " ".join(outside_id.split())


def _flags(values: Iterable[bool]) -> Flags:
    return np.fromiter(values, dtype=np.bool_)


def _is_bad_address(address: str) -> bool:
    try:
        if len(address) > _LONGEST:
            return True
        if address:
            validate_email(address)
    except ValidationError:
        return True
    return False
