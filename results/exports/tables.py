"""A cohort as tidy tables. `answers` and `cases` are what `belieflab score` reads, and `scores` is what it prints."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from beliefcore.cases import Schema
from beliefcore.files import layouts
from beliefcore.files.workbook_writing import Sheet
from beliefcore.scoring import measure_names
from elicitation.models import Cohort
from elicitation.selectors import background_answers, beliefs_in, is_question
from elicitation.step_queries import AnswerRow
from elicitation.steps import RANKING
from elicitation.steps.questions import question_from
from results.content import Table
from results.scoring import GOLD, HUMAN
from results.sections.attrition import BY_NAME
from results.snapshot import Snapshot, score_of
from studies.design import Design
from studies.selectors import case_base_of

Row = Sequence[object]


def answers(snapshot: Snapshot) -> Sheet:
    design, kind = snapshot.design, snapshot.cohort.kind

    def rows() -> Iterator[Row]:
        for subject, saved in snapshot.answers():
            name = subject.name
            for answer in saved if subject.has_finished else ():
                shown = (answer.data.get("position"), answer.data.get("flipped"), answer.step + 1, answer.milliseconds)
                details = (*shown, answer.wording_version, subject.block_order, kind)
                yield from ((name, *statement, *details) for statement in _statements(design, answer))

    return [*layouts.answer_columns(design.schema), *layouts.ANSWER_DETAILS], rows()


def steps(snapshot: Snapshot) -> Sheet:
    header = ["subject", "cohort", "finished", "step", "key", "data", "milliseconds", "timed_by", "saved_at"]
    return header, (
        (
            *(subject.name, snapshot.cohort.kind, subject.has_finished, answer.step + 1, answer.key),
            json.dumps(answer.data, sort_keys=True),
            answer.milliseconds,
            None if answer.milliseconds is None else "browser" if answer.timed_by_browser else "server",
            answer.saved_at.isoformat(timespec="milliseconds"),
        )
        for subject, saved in snapshot.answers()
        for answer in saved
    )


def cases(snapshot: Snapshot) -> Sheet:
    case_base = case_base_of(snapshot.cohort.study)
    columns = (*case_base.schema.attributes, case_base.schema.outcome)
    rows = ([column.levels[level] for column, level in zip(columns, case, strict=True)] for case in case_base.cases())
    return [column.name for column in columns], rows


def rankings(snapshot: Snapshot) -> Sheet:
    design = snapshot.design
    sources = (GOLD, HUMAN, *design.protocol.languages)
    header = ["subject", *(each.name for each in design.schema.attributes), *(f"{name}_rank" for name in sources)]
    return [*header, "cohort"], (
        (subject.name, *_level_names(design.schema, profile), *ranks, snapshot.cohort.kind)
        for subject, score in snapshot.scores()
        for profile, *ranks in zip(design.shown.profiles, *(score.rankings[each] for each in sources), strict=True)
    )


def scores(snapshot: Snapshot) -> Sheet:
    measures = measure_names(snapshot.design.protocol.languages)

    def rows() -> Iterator[Row]:
        for subject, score in snapshot.scores():
            ground = score.ground or (BY_NAME if subject.pk in snapshot.reasons else "")
            flags = " ".join(score.contradictory), " ".join(score.incoherent)
            yield (
                subject.name,
                not ground,
                *(score.measures[each] for each in measures),
                *flags,
                ground,
                snapshot.cohort.kind,
            )

    return [*layouts.score_columns(measures), "contradictory", "incoherent", "excluded_for", "cohort"], rows()


def subjects(snapshot: Snapshot) -> Sheet:
    design = snapshot.design
    asked = [question.name for question in design.protocol.background]

    def rows() -> Iterator[Row]:
        for batch in snapshot.batches(with_scores=True):
            background = background_answers(design, [subject.pk for subject in batch])
            for subject in batch:
                score, given = score_of(subject), background.get(subject.pk, {})
                yield (
                    *(subject.name, subject.has_finished, subject.stage, subject.block_order, subject.reasoning_style),
                    *((score.passed_attention, score.median_seconds) if score else (None, None)),
                    snapshot.reasons.get(subject.pk),
                    # As text, since a spreadsheet would round so long a number.
                    str(subject.seed),
                    *map(given.get, asked),
                    snapshot.cohort.kind,
                )

    header = ["subject", "finished", "stage", "block_order", "reasoning_style", "passed_attention", "median_seconds"]
    return [*header, "reason", "seed", *map(background_column, asked), "cohort"], rows()


def background_column(name: str) -> str:
    return f"background_{name}"


def sheet_of(table: Table, cohort: Cohort) -> Sheet:
    return [*table.columns, "cohort"], ([*row, cohort.kind] for row in table.rows)


@dataclass(frozen=True)
class Tidy:
    """One that `is_private` can hold what subjects typed or attached, and is left out of files made for sharing."""

    sheet: Callable[[Snapshot], Sheet]
    description: str
    needs_answers: bool = True
    is_private: bool = False


TIDY = {
    "scores": Tidy(scores, "Table 1, with who is excluded and why", needs_answers=False),
    "subjects": Tidy(subjects, "Everyone who began: order of blocks, speed, background answers and seed"),
    "answers": Tidy(answers, "Each finished subject’s ranks and beliefs, with positions and times"),
    "rankings": Tidy(rankings, "Each profile’s actual, human and model ranks, by subject"),
    "cases": Tidy(cases, "The case base, from which the actual ranking comes"),
    "steps": Tidy(steps, "Every saved step as it was stored, from unfinished subjects too", is_private=True),
}


def tidy_for(cohort: Cohort) -> dict[str, Tidy]:
    return {name: each for name, each in TIDY.items() if cohort.kind != Cohort.Kind.PUBLISHED or not each.needs_answers}


def _level_names(schema: Schema, profile: Sequence[int]) -> list[str]:
    return [attribute.levels[level] for attribute, level in zip(schema.attributes, profile, strict=True)]


def _statements(design: Design, answer: AnswerRow) -> Iterator[Row]:
    """An answer as rows of task, attributes, outcome and value."""
    schema = design.schema
    if answer.key == RANKING:
        for profile, rank in zip(design.shown.profiles, answer.data["ranks"], strict=True):
            yield layouts.RANK_TASK, *_level_names(schema, profile), None, rank
    elif is_question(design, answer.key):
        question = question_from(answer.key)
        outcome = None if question.outcome is None else schema.outcome.levels[question.outcome]
        for level, belief in beliefs_in(design, answer.key, answer.data):
            levels: list[str | None] = [None] * len(schema.attributes)
            levels[question.attribute] = schema.attributes[question.attribute].levels[level]
            yield question.task, *levels, outcome, belief
