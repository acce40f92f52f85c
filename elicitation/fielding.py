"""Who may join a study, which can change while it runs."""

from collections.abc import Mapping, Sequence

from django.db import transaction

from beliefcore.errors import InputError
from elicitation import path
from studies import audit, versions
from studies.models import Role, Study
from studies.recruiters import RECRUITERS, sitting_url
from studies.selectors import design_of


def sitting_count(study: Study) -> int:
    return len(path.sitting_starts(design_of(study))) + 1


@transaction.atomic
def set_fielding(
    study: Study, *, link_is_open: bool, cap: int | None, recruiter: str, ways_back: Mapping[str, Sequence[str]]
) -> None:
    """`ways_back` has any new completion code or address for each sitting, under the recruiter that they are for.

    One may still be empty. One recruiter's mean nothing to another, so they go when the recruiter does.
    """
    versions.lock(study)
    ways = {study.recruiter: study.ways_back, **ways_back}.get(recruiter, [])
    if recruiter and recruiter not in RECRUITERS:
        raise InputError(f"The recruiter is one of {', '.join(RECRUITERS)}, or none.")
    if recruiter != study.recruiter and study.contacts.filter(recruiter_values__isnull=False).exists():
        raise InputError(
            "People have already come from this recruiter, and need the way back. Clone the study to use another."
        )
    if len(ways) > (sittings := sitting_count(study) if recruiter else 0):
        raise InputError(f"There is one way back for each sitting with a recruiter, which makes {sittings}.")
    study.ways_back = [text and RECRUITERS[recruiter].check_way_back(text) for text in ways]
    study.link_is_open, study.cap, study.recruiter = link_is_open, cap, recruiter
    study.save(update_fields=["link_is_open", "cap", "recruiter", "ways_back"])
    link = "open" if link_is_open else "closed"
    cap_text = "none" if cap is None else cap
    audit.record(study, audit.Action.FIELDING, f"Link {link}, cap {cap_text}, recruiter {recruiter or 'none'}")


def sitting_urls(study: Study, role: int) -> list[str]:
    """With an id, a later sitting's link opens that subject's pages, so viewers get only the first."""
    count = (sitting_count(study) if role >= Role.EDITOR else 1) if study.recruiter else 0
    return [sitting_url(study, sitting) for sitting in range(count)]
