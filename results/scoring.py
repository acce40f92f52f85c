"""Scoring the subjects who have finished, and applying the plan's rules to each."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from statistics import median

import numpy as np

from beliefcore.analysis.coherence import incoherence
from beliefcore.cases import CaseBase
from beliefcore.ranks import Correlation
from beliefcore.scoring import RELIABILITY, Answers, Scores, is_reliable, score
from elicitation.models import Answer, Cohort, Subject
from elicitation.selectors import answers_of, attention_results, finished_subjects, in_batches, is_question
from elicitation.services import locked_cohort
from jobs.turns import turn, turn_size
from results.models import Exclusion, Score
from studies.analysis_plan import AnalysisPlan
from studies.design import Design
from studies.selectors import case_base_of, design_of

GOLD, HUMAN = "gold", "human"
_BATCH = 50


def score_new_subjects(cohort: Cohort) -> None:
    design, case_base = design_of(cohort.study), case_base_of(cohort.study)
    unscored = finished_subjects(cohort).filter(score=None).only("number", "cohort")
    for subjects in in_batches(unscored, lambda: turn_size(_BATCH)):
        ids = [subject.pk for subject in subjects]
        rows = list(_rows(cohort, design, case_base, ids))
        with turn():
            # Erasing and excluding take this lock too, so neither can fall between these reads and the write.
            locked_cohort(cohort.study, cohort.kind)
            remaining = set(Subject.objects.filter(pk__in=ids).values_list("pk", flat=True))
            by_name = set(Exclusion.objects.filter(subject__in=ids).values_list("pk", flat=True))
            for row in rows:
                row.included = not row.broken_rule and row.pk not in by_name
            Score.objects.bulk_create([row for row in rows if row.pk in remaining], ignore_conflicts=True)


def score_by_design(
    design: Design,
    case_base: CaseBase,
    answers: Answers,
    *,
    languages: Collection[str] = (),
    correlation: Correlation | None = None,
) -> Scores:
    """As the protocol says, but for what is named here."""
    protocol = design.protocol
    return score(
        case_base,
        answers,
        gold=protocol.gold,
        languages=languages or protocol.languages,
        correlation=correlation or protocol.analysis.correlation,
    )


def defined(value: float) -> float | None:
    """JSON has no NaN."""
    return None if math.isnan(value) else float(value)


def _rows(cohort: Cohort, design: Design, case_base: CaseBase, ids: Sequence[int]) -> Iterator[Score]:
    answers = answers_of(design, ids)
    scores, faults = score_by_design(design, case_base, answers), incoherence(answers.beliefs, design.schema)
    attention, seconds = attention_results(ids), _median_seconds(design, ids)
    rankings = {HUMAN: scores.human, **scores.rankings}
    for row, subject_id in enumerate(ids):
        measures = {name: defined(values[row]) for name, values in scores.measures.items()}
        reliability = measures[RELIABILITY]
        stored = Score(
            subject_id=subject_id,
            cohort=cohort,
            reliability=reliability,
            standing=2 if reliability is None else -reliability,
            passed_attention=attention.get(subject_id),
            median_seconds=seconds.get(subject_id),
            measures=measures,
            rankings={GOLD: scores.gold.tolist()}
            | {name: [*map(defined, ranks[row].tolist())] for name, ranks in rankings.items()},
            contradictory=[name for name, flags in scores.contradictory.items() if flags[row]],
            incoherent=[name for name, flags in faults.items() if flags[row]],
        )
        stored.broken_rule = _broken_rule(design.protocol.analysis, stored)
        yield stored


def _broken_rule(plan: AnalysisPlan, stored: Score) -> str:
    """A subject who met no attention check, or whose answers have no times, cannot break those rules."""
    if plan.reliability_above is not None and not is_reliable(
        np.array(stored.reliability, dtype=np.float64), plan.reliability_above
    ):
        return Score.Rule.RELIABILITY
    if plan.must_pass_attention and stored.passed_attention is False:
        return Score.Rule.ATTENTION
    if plan.least_seconds and stored.median_seconds is not None and stored.median_seconds < plan.least_seconds:
        return Score.Rule.SPEED
    return ""


def _median_seconds(design: Design, ids: Sequence[int]) -> dict[int, float]:
    times = defaultdict(list)
    for subject_id, key, milliseconds in Answer.objects.filter(subject__in=ids, milliseconds__isnull=False).values_list(
        "subject", "key", "milliseconds"
    ):
        if milliseconds is not None and is_question(design, key):
            times[subject_id].append(milliseconds)
    return {subject_id: median(each) / 1000 for subject_id, each in times.items()}
