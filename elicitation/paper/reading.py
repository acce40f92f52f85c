"""From a table in the ANSWERS format to one study's steps."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from beliefcore.arrays import TOLERANCE, Flags
from beliefcore.cases import Schema
from beliefcore.errors import InputError
from beliefcore.files.answer_rows import TASKS, AnswerRows
from beliefcore.files.answers import AnswerTable, profile_name, read_answers
from beliefcore.files.layouts import RANK_TASK, SUBJECT
from beliefcore.files.problems import Problems
from beliefcore.files.spelling import fold, listed, quoted
from beliefcore.files.table import Table
from beliefcore.languages.base import SCALE_END
from elicitation.models import LONGEST_LABEL, Cohort, Subject
from elicitation.paper.uploads import MOST_SUBJECTS
from elicitation.steps import RANKING
from elicitation.steps.questions import question_key
from studies.design import Design
from studies.models import Study
from studies.protocol import PAPER_ITEM
from studies.selectors import design_of

Steps = list[tuple[str, dict[str, Any]]]


def read_subjects(study: Study, table: Table) -> dict[str, Steps]:
    """Each subject's steps, as keys and data. Someone with no value at all is an unused part of the template."""
    if table.column(SUBJECT).has_more_values_than(MOST_SUBJECTS):
        raise InputError(f"{table.source.name} has more than the limit of {MOST_SUBJECTS:,} subjects. Split it.")
    design = design_of(study)
    read = read_answers(table, design.schema, check=partial(_check_rows, study, table))
    subjects = {label: steps for label, steps in zip(read.subjects, _steps(design, read), strict=True) if steps}
    if not subjects:
        raise InputError(f"{table.header_place}: there is no answer below this header.")
    return subjects


def _check_rows(study: Study, table: Table, rows: AnswerRows, problems: Problems) -> None:
    design, answered = design_of(study), ~np.isnan(rows.value)

    def refuse(subjects: list[bool], cause: str) -> None:
        of_row = np.array([*subjects, False])[np.maximum(rows.subject, -1)]
        at = np.flatnonzero(answered & of_row)
        problems.add(
            at[np.unique(rows.subject[at], return_index=True)[1]],
            lambda row: f"subject {quoted(rows.subjects[rows.subject[row]])} {cause}",
        )

    if column := table.find("cohort"):
        others = [kind for kind in Cohort.Kind.values if kind != Cohort.Kind.PEOPLE]
        problems.add(column.match(others) >= 0, lambda row: f"{column.cite(row)} is never mixed with people.")
    people = Subject.objects.filter(cohort__study=study, cohort__kind=Cohort.Kind.PEOPLE)
    here = list(people.select_related("cohort").only("number", "label", "cohort__kind"))
    # Only an export, which has that column, uses the names that the study gave.
    taken = {fold(name) for each in here for name in (each.label, each.name if column or each.label else "")}
    refuse(
        [fold(label) in taken for label in rows.subjects],
        "is already in this study. Leave them out, or take back the earlier upload.",
    )
    refuse([len(label) > LONGEST_LABEL for label in rows.subjects], f"has a name of over {LONGEST_LABEL} characters.")

    asked = [RANK_TASK, *design.elicitations]
    problems.add(
        answered & ~np.isin(rows.task, list(map(TASKS.index, asked))),
        lambda row: f"this study has no {TASKS[rows.task[row]]} questions. Its tasks are {listed(asked)}.",
    )
    problems.add(np.isinf(rows.value), lambda row: "the value must be a finite number.")
    if table.find(PAPER_ITEM):
        _check_printed_ranges(design, rows, problems)
    _check_rankings(design, rows, answered, problems)
    for task, questions in design.questions.items():
        for question in (each for each in questions if each.level is None):
            mine = rows.of_task(task) & (rows.levels[:, question.attribute] >= 0) & (rows.outcome == question.outcome)
            _check_shares(design.schema, question.attribute, rows, mine & answered, problems)


def _check_printed_ranges(design: Design, rows: AnswerRows, problems: Problems) -> None:
    """Another tool may allow any rank or ratio, but on our paper one beyond these is a slip."""
    ends = {RANK_TASK: [1.0, len(design.profiles)]}
    ends |= {task: each.beliefs_from(np.array([0.0, SCALE_END])).tolist() for task, each in design.elicitations.items()}

    def cause(row: int) -> str:
        low, high = ends[TASKS[rows.task[row]]]
        return (
            f"{rows.value[row]:g} is not on the printed questionnaire, where this item runs from {low:g} to {high:g}."
        )

    for task, (low, high) in ends.items():
        problems.add(rows.of_task(task) & ((rows.value < low - TOLERANCE) | (rows.value > high + TOLERANCE)), cause)


def _check_rankings(design: Design, rows: AnswerRows, answered: Flags, problems: Problems) -> None:
    at = np.flatnonzero(answered & rows.of_task(RANK_TASK) & problems.good)
    which = np.array([_place(design, profile) for profile in rows.levels[at].tolist()], dtype=np.int64)
    problems.add(
        at[which < 0], lambda row: f"this study does not rank {quoted(profile_name(design.schema, rows.levels[row]))}."
    )
    # One subject's gap is found with the other faults of any file. This is a profile that everyone lacks.
    lacking = [profile_name(design.schema, each) for each in np.delete(design.profiles, which[which >= 0], axis=0)]
    if lacking and problems.good[answered & rows.of_task(RANK_TASK)].all():
        problems.add(
            at[:1],
            lambda row: (
                f"subject {quoted(rows.subjects[rows.subject[row]])} does not rank {listed(lacking)}, "
                f"nor does anyone else. A ranking needs every profile."
            ),
        )


def _place(design: Design, profile: list[int]) -> int:
    return design.shown.profiles.index(tuple(profile)) if tuple(profile) in design.shown.profiles else -1


def _check_shares(schema: Schema, attribute: int, rows: AnswerRows, mine: Flags, problems: Problems) -> None:
    variable, at = schema.attributes[attribute], np.flatnonzero(mine & (rows.subject >= 0))
    stated = np.zeros((len(rows.subjects), len(variable.levels)), dtype=np.bool_)
    stated[rows.subject[at], rows.levels[at, attribute]] = True
    problems.add(
        at[(~stated).sum(axis=1)[rows.subject[at]] > 1],
        lambda row: f"this question divides 1 among the levels of {quoted(variable.name)}, and several have no value.",
    )


def _steps(design: Design, read: AnswerTable) -> Iterator[Steps]:
    answers, schema = read.answers, design.schema
    order = np.argsort([_place(design, profile) for profile in answers.profiles.tolist()])
    tasks = [task for task in design.elicitations if task in answers.beliefs]
    beliefs = {task: design.elicitations[task].complete(answers.beliefs[task], schema) for task in tasks}
    for row, ranks in enumerate(answers.ranks):
        steps: Steps = [] if np.isnan(ranks).all() else [(RANKING, {"ranks": ranks[order].tolist()})]
        for task in tasks:
            for question in design.questions[task]:
                values = beliefs[task][row, schema.spans[question.attribute], question.outcome or 0].tolist()
                # A question that divides 1 keeps all its levels, since rounded ones need not add up exactly.
                kept = values if question.outcome is not None else [values[question.level or 0]]
                if kept[0] == kept[0]:
                    steps.append((question_key(question), {"beliefs": kept}))
        yield steps
