"""A later list corrects the names of people who are already on the roster."""

from collections.abc import Iterator
from itertools import islice

from jobs.turns import turn, turn_size
from studies.models import Contact, Study

# A name, an address and an outside id.
Person = tuple[str, str, str]
_READ_BATCH, _WRITE_BATCH = 2000, 25


def correct_names(study: Study, people: list[Person]) -> int:
    """Returns how many names changed."""
    remaining, corrected = _renamed(study, [person for person in people if person[0]]), 0
    while contacts := list(islice(remaining, turn_size(_WRITE_BATCH))):
        with turn():
            corrected += Contact.objects.bulk_update(contacts, ["name"])
    return corrected


def _renamed(study: Study, named: list[Person]) -> Iterator[Contact]:
    # Of several rows for one person, the first counts.
    by_email = {person[1]: person for person in reversed(named) if person[1]}
    by_id = {person[2]: person for person in reversed(named) if person[2]}
    unchanged = set(named)
    contacts, last = study.contacts.order_by("pk").values_list("pk", "name", "email", "outside_id"), 0
    while named and (batch := list(contacts.filter(pk__gt=last)[:_READ_BATCH])):
        last = batch[-1][0]
        for pk, name, email, outside_id in batch:
            if (name, email, outside_id) in unchanged:
                continue
            rows = filter(None, (by_email.get(email), by_id.get(outside_id)))
            # Two lists may both number their people from 1, so a row that disagrees is someone else's.
            new_name = next((row[0] for row in rows if _agree(row[1], email) and _agree(row[2], outside_id)), name)
            if new_name != name:
                yield Contact(pk=pk, name=new_name)


def _agree(one: str, other: str) -> bool:
    return one == other or not one or not other
