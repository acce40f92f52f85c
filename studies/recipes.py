"""How a draft's cases are to be made."""

from itertools import pairwise
from typing import Literal

from pydantic import Field

from studies.documents import Document, Name
from studies.protocol import MOST_ATTRIBUTES, MOST_LEVELS

MOST_VALUES_TO_MAP = 60


class Generate(Document):
    """With no number of `cases`, a size that works is chosen."""

    kind: Literal["generate"] = "generate"
    cases: int | None = None
    seed: int = Field(ge=0, lt=2**32)


class ColumnRecipe(Document):
    """Cut a column of numbers at `thresholds`, or give each value a level. Other values' rows are left out."""

    column: str
    name: Name
    thresholds: tuple[float, ...] = Field((), max_length=MOST_LEVELS - 1)
    levels: dict[str, Name] = Field({}, fail_fast=True)


class Import(Document):
    """`h` is the outcome's level to predict."""

    kind: Literal["import"] = "import"
    attributes: tuple[ColumnRecipe, ...] = Field(min_length=2, max_length=MOST_ATTRIBUTES)
    outcome: ColumnRecipe
    h: str

    @property
    def columns(self) -> tuple[ColumnRecipe, ...]:
        return *self.attributes, self.outcome


class Inspect(Document):
    """Only list what the uploaded table holds."""

    kind: Literal["inspect"] = "inspect"


class Request(Document):
    recipe: Generate | Import | Inspect = Field(discriminator="kind")


def band_names(thresholds: tuple[float, ...]) -> list[str]:
    """A number equal to a threshold goes in the band above it."""
    edges = [f"{threshold:.12g}" for threshold in thresholds]
    between = [f"{low} to under {high}" for low, high in pairwise(edges)]
    return [f"under {edges[0]}", *between, f"{edges[-1]} or more"]


def wrong_number_of_levels(count: int, *, is_outcome: bool) -> str:
    """What to do about it, or nothing if the number is right."""
    most = 2 if is_outcome else MOST_LEVELS
    if 2 <= count <= most:
        return ""
    needed = "The outcome needs exactly 2" if is_outcome else f"An attribute needs 2 to {most}"
    return f"{needed}. " + (
        "Give several values the same name to merge them." if count > most else "Check its names or thresholds."
    )
