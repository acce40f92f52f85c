"""From an uploaded table to a case base. Only jobs load this, since it brings in the data-frame library."""

import re
from typing import Any

import numpy as np

from beliefcore.arrays import Ints
from beliefcore.cases import CaseBase, Schema, Variable
from beliefcore.errors import InputError
from beliefcore.files.column import MISSING, NA_SPELLINGS, Column
from beliefcore.files.problems import BadRowsError, Problems
from beliefcore.files.spelling import counted, fold, listed, quoted
from beliefcore.files.table import Table
from studies.recipes import MOST_VALUES_TO_MAP, ColumnRecipe, Import, band_names, wrong_number_of_levels


def summarise(table: Table) -> dict[str, Any]:
    """What the researcher needs to see to choose columns and levels."""
    if not len(table):
        raise InputError(f"{table.header_place}: there are no cases below this header.")
    columns = [_summary(column) for column in table.columns]
    return {"rows": len(table), "sheets": table.sheets, "columns": columns, "notes": table.encoding_notes}


def _summary(column: Column) -> dict[str, Any]:
    categories = column.categories(keep=NA_SPELLINGS)
    levels, counts = categories.levels, categories.counts
    is_gap = np.fromiter((fold(text) in NA_SPELLINGS for text in levels), dtype=np.bool_)
    values = (
        {"text": text, "count": int(count), "is_gap": bool(gap)}
        for text, count, gap in zip(levels, counts, is_gap, strict=True)
    )
    summary: dict[str, Any] = {
        "name": column.name,
        "missing": int((categories.codes == MISSING).sum() + counts[is_gap].sum()),
        "distinct": int((~is_gap).sum()),
        "examples": [text[:40] for text in levels[:4]],
        "values": sorted(values, key=lambda value: _natural(value["text"]))
        if len(levels) <= MOST_VALUES_TO_MAP
        else [],
    }
    numbers = column.numbers(problems := Problems(column.source))
    words = np.flatnonzero(~problems.good & np.isnan(numbers))
    if len(words) >= (known := np.isfinite(numbers)).sum():
        return summary
    if len(words) < len(problems):
        return summary | {"unclear": next(each.cause for each in problems if "thousands" in each.cause)}
    if len(words):
        summary["words"] = {
            "count": len(words),
            "examples": list(dict.fromkeys(column[int(row)][:40] for row in words[:50]))[:3],
        }
    numbers = numbers[known]
    # A cut at the least value would leave the lower band empty.
    middle = numbers[numbers >= np.median(numbers)]
    cut = middle[middle > numbers.min()].min(initial=numbers.max())
    return summary | {"numbers": {"least": numbers.min(), "cut": cut, "most": numbers.max()}}


def build(table: Table, recipe: Import) -> tuple[CaseBase, list[str]]:
    """The case base, and notes on what was left out."""
    parts = recipe.columns
    # A million rows are copied twice on their way to a tally, so they are kept narrow.
    names, cases = {}, np.empty((len(table), len(parts)), dtype=np.int32)
    for number, part in enumerate(parts):
        names[number], cases[:, number] = _levels(table.column(part.column), part)
    lacking = cases == MISSING
    complete = cases[~lacking.any(axis=1)]
    notes = [f"{len(complete):,} of the {counted(len(table), 'row')} in {table.source.name} are used.", *table.notes]
    notes += [
        f"{counted(count, 'row')} had no value, or one that you left out, in {quoted(part.column)}."
        for part, count in zip(parts, lacking.sum(axis=0).tolist(), strict=True)
        if count
    ]
    variables = []
    for number, part in enumerate(parts):
        used = np.unique(complete[:, number]).tolist()
        if part is recipe.outcome:
            used.sort(key=lambda level: fold(names[number][level]) != fold(recipe.h))
        variables.append(Variable(part.name, tuple(names[number][level] for level in used)))
        _check_levels(variables[-1], is_outcome=part is recipe.outcome, h=recipe.h)
        renumbered = np.zeros(len(names[number]), dtype=np.int64)
        renumbered[used] = np.arange(len(used))
        complete[:, number] = renumbered[complete[:, number]]
    return CaseBase.from_cases(Schema(tuple(variables[:-1]), variables[-1]), complete), notes


def _levels(column: Column, recipe: ColumnRecipe) -> tuple[list[str], Ints]:
    if recipe.thresholds:
        numbers = column.numbers(problems := Problems(column.source))
        # A word among numbers is left out and counted, but a number that could be read in two ways is an error.
        if (~problems.good & ~np.isnan(numbers)).any():
            raise BadRowsError(problems)
        bands = np.searchsorted(recipe.thresholds, numbers, side="right")
        return band_names(recipe.thresholds), np.where(np.isnan(numbers), MISSING, bands)
    names = {fold(name): name for name in reversed(recipe.levels.values())}
    order = list(dict.fromkeys(map(fold, recipe.levels.values())))
    level_of_value = np.array([*(order.index(fold(name)) for name in recipe.levels.values()), MISSING])
    # Whatever matches no value is negative, and lands on the last entry.
    return [names[key] for key in order], level_of_value[np.maximum(column.match(list(recipe.levels)), -1)]


def _check_levels(variable: Variable, *, is_outcome: bool, h: str) -> None:
    if fault := wrong_number_of_levels(count := len(variable.levels), is_outcome=is_outcome):
        found = f": {listed(variable.levels)}" if count else ""
        raise InputError(f"{quoted(variable.name)} has {counted(count, 'level')} in the complete rows{found}. {fault}")
    if is_outcome and fold(variable.levels[0]) != fold(h):
        raise InputError(f"No complete row has the outcome {quoted(h)}.")


def _natural(text: str) -> list[tuple[int, str]]:
    """Puts A2 before A10."""
    return [(int(digits or -1), rest) for digits, rest in re.findall(r"([0-9]{0,18})([^0-9]*)", fold(text))]
