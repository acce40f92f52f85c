"""Why a study lacks what an address names. These are said only to its team."""

from collections.abc import Iterable
from typing import TypeVar

from django.db.models import Model, QuerySet
from rest_framework.exceptions import NotFound

from beliefcore.errors import InputError
from elicitation.models import Cohort
from elicitation.paper.questionnaire import Questionnaire
from elicitation.path import block_orders
from studies.models import Study

Row = TypeVar("Row", bound=Model)


def found(rows: QuerySet[Row], what: str, number: int, *, by: str = "pk") -> Row:
    """For rows that the caller may list anyway, so that naming the missing one tells them nothing new."""
    if not (row := rows.filter(**{by: number}).first()):
        raise NotFound(f"There is no {what} {number} here.")
    return row


def not_among(what: str, names: Iterable[str]) -> str:
    listed = ", ".join(names)
    return f"There is no such {what}. " + (f"The choices are {listed}." if listed else "There are none yet.")


def of_cohort(study: Study, kind: str) -> str:
    if kind not in Cohort.Kind.values:
        return not_among("kind of cohort", Cohort.Kind.values)
    others = ", ".join(study.cohorts.order_by("pk").values_list("kind", flat=True))
    return f"The cohort “{kind}” has no subjects yet. " + (
        f"The study has these: {others}." if others else "Nobody has joined the study."
    )


def of_print(study: Study) -> str:
    try:
        return not_among("order of blocks", block_orders(Questionnaire.of(study).design))
    except InputError as error:
        return str(error)
