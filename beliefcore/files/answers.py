"""ANSWERS: a row per answer, gathered into arrays with a row per subject."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from beliefcore.arrays import TOLERANCE, Flags, Floats, Ints
from beliefcore.cases import CaseBase, Schema, distinct_rows
from beliefcore.errors import InputError
from beliefcore.files.answer_rows import AnswerRows, parse_rows
from beliefcore.files.layouts import RANK_TASK
from beliefcore.files.problems import Problems
from beliefcore.files.spelling import listed, quoted
from beliefcore.files.table import Table
from beliefcore.languages import ELICITATIONS
from beliefcore.languages.base import Elicitation
from beliefcore.scoring import Answers

# The most that rounding one probability to two places can change it, as in .33 + .33 + .33.
ROUNDING = 0.005
# Past this the file is not a study's answers, and their arrays would not fit in memory.
MOST_SLOTS = 100_000_000


@dataclass(frozen=True, eq=False)
class AnswerTable:
    """`answers` has a row for each of `subjects`, who are in order of appearance."""

    subjects: tuple[str, ...]
    answers: Answers


def read_answers(
    table: Table,
    schema: Schema,
    *,
    case_base: CaseBase | None = None,
    check: Callable[[AnswerRows, Problems], None] | None = None,
) -> AnswerTable:
    """Read a study's answers, or raise `BadRowsError` with every bad row. An empty value is no answer.

    Whoever ranks must rank every profile that anyone does, except those that have no cases in `case_base`.
    `check` can find further faults in the rows.
    """
    problems = Problems(table.source)
    rows = parse_rows(table, schema, problems)
    if check:
        check(rows, problems)
    usable = problems.good & ~np.isnan(rows.value)
    profiles, ranks = _rankings(rows, usable, schema, case_base, problems)
    beliefs = {
        task: _beliefs(rows, np.flatnonzero(usable & rows.of_task(task)), elicitation, schema, problems)
        for task, elicitation in ELICITATIONS.items()
        if rows.of_task(task).any()
    }
    problems.raise_if_any()
    return AnswerTable(rows.subjects, Answers(profiles, ranks, beliefs))


def profile_name(schema: Schema, profile: Ints) -> str:
    return " / ".join(attribute.levels[level] for attribute, level in zip(schema.attributes, profile, strict=True))


def _rankings(
    rows: AnswerRows, usable: Flags, schema: Schema, case_base: CaseBase | None, problems: Problems
) -> tuple[Ints, Floats]:
    at = np.flatnonzero(usable & rows.of_task(RANK_TASK))
    profiles, profile = distinct_rows(rows.levels[at])
    ranks = _gather(rows, at, profile, len(profiles), problems)
    required = case_base.counts_of(profiles).any(axis=1) if case_base else np.ones(len(profiles), dtype=np.bool_)
    lacking = np.isnan(ranks) & required
    is_partial = np.logical_and(lacking.any(axis=1), ~np.isnan(ranks).all(axis=1))
    # A subject's bad row already explains their gap.
    is_partial[rows.subject[~problems.good & (rows.subject >= 0)]] = False

    def left_out(row: int) -> str:
        subject = rows.subject[row]
        names = [profile_name(schema, each) for each in profiles[lacking[subject]]]
        return f"subject {quoted(rows.subjects[subject])} ranked some profiles but not {listed(names)}."

    partial_rows = at[is_partial[rows.subject[at]]]
    problems.add(partial_rows[np.unique(rows.subject[partial_rows], return_index=True)[1]], left_out)
    return profiles, ranks


def _beliefs(rows: AnswerRows, at: Ints, elicitation: Elicitation, schema: Schema, problems: Problems) -> Floats:
    attribute = rows.levels[at].argmax(axis=1)
    level = np.array([span.start for span in schema.spans])[attribute] + rows.levels[at, attribute]
    if not elicitation.asks_per_outcome:
        return _gather(rows, at, level, schema.level_count, problems)[..., np.newaxis]
    beliefs = _gather(rows, at, 2 * level + rows.outcome[at], 2 * schema.level_count, problems)
    beliefs = beliefs.reshape(len(rows.subjects), schema.level_count, 2)
    for number in range(len(schema.attributes)):
        _check_total(rows, at[attribute == number], beliefs, schema, number, problems)
    return beliefs


def _check_total(
    rows: AnswerRows, at: Ints, beliefs: Floats, schema: Schema, attribute: int, problems: Problems
) -> None:
    """Given an outcome, all of an attribute's probabilities add up to 1, and some of them to no more."""
    stated = beliefs[:, schema.spans[attribute]]
    totals, slack = np.nansum(stated, axis=1), ROUNDING * stated.shape[1] + TOLERANCE
    is_wrong = (totals > 1 + slack) | ((totals < 1 - slack) & ~np.isnan(stated).any(axis=1))
    problems.add(
        at[is_wrong[rows.subject[at], rows.outcome[at]]],
        lambda row: (
            f"the probabilities that subject {quoted(rows.subjects[rows.subject[row]])} gives the levels of "
            f"{quoted(schema.attributes[attribute].name)} given {quoted(schema.outcome.levels[rows.outcome[row]])} "
            f"add up to {totals[rows.subject[row], rows.outcome[row]]:g}, not 1."
        ),
    )


def _gather(rows: AnswerRows, at: Ints, question: Ints, questions: int, problems: Problems) -> Floats:
    """The values of the rows `at` as (subjects, questions). An answer may be repeated, but not changed."""
    subjects = len(rows.subjects)
    if subjects * questions > MOST_SLOTS:
        raise InputError(
            f"{problems.source.name}: {subjects:,} subjects by {questions:,} questions "
            f"is more than the limit of {MOST_SLOTS:,} answers."
        )
    slots, first, group = np.unique(rows.subject[at] * questions + question, return_index=True, return_inverse=True)
    original = at[first[group]]

    def conflict(row: int) -> str:
        earlier = original[np.searchsorted(at, row)]
        return (
            f"subject {quoted(rows.subjects[rows.subject[row]])} answers {rows.value[row]:.15g} here, "
            f"but {rows.value[earlier]:.15g} to the same question on {problems.source.line(earlier)}."
        )

    problems.add(at[rows.value[at] != rows.value[original]], conflict)
    values = np.full(subjects * questions, np.nan)
    values[slots] = rows.value[at[first]]
    return values.reshape(subjects, questions)
