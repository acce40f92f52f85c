"""A cohort's scored subjects as arrays, which is what every analysis starts from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from beliefcore.arrays import Flags, Floats
from beliefcore.cases import CaseBase
from beliefcore.comparisons import Comparison, compare
from beliefcore.scoring import Answers, Scores, measure_names
from elicitation.models import Cohort
from elicitation.selectors import answers_of, background_answers
from results.findings import Finding, findings_from
from results.scoring import score_by_design
from results.snapshot import Snapshot
from studies.analysis_plan import AnalysisPlan
from studies.design import Design
from studies.selectors import case_base_of

_BATCH = 500


@dataclass(frozen=True, slots=True)
class Member:
    """`reason` is why a researcher excluded them by name."""

    pk: int
    number: int
    name: str
    broken_rule: str
    reason: str | None
    block_order: str
    reasoning_style: str
    flags: tuple[str, ...]
    median_seconds: float | None

    @property
    def is_included(self) -> bool:
        return not self.broken_rule and self.reason is None


@dataclass(frozen=True, eq=False)
class Sample:
    """`measures` has a value per member, whether included or not."""

    cohort: Cohort
    design: Design
    case_base: CaseBase
    members: list[Member]
    measures: dict[str, Floats]

    @property
    def plan(self) -> AnalysisPlan:
        return self.design.protocol.analysis

    @property
    def languages(self) -> tuple[str, ...]:
        return self.design.protocol.languages

    @property
    def has_answers(self) -> bool:
        return self.cohort.kind != Cohort.Kind.PUBLISHED

    @cached_property
    def included(self) -> Flags:
        return np.array([member.is_included for member in self.members], dtype=np.bool_)

    @cached_property
    def panel(self) -> list[Member]:
        """The included members."""
        return [member for member in self.members if member.is_included]

    @cached_property
    def answers(self) -> Answers:
        """The panel's."""
        return gathered_answers(self.design, [member.pk for member in self.panel])

    @cached_property
    def background(self) -> dict[int, dict[str, str]]:
        ids = [member.pk for member in self.panel]
        batches = (background_answers(self.design, ids[start : start + _BATCH]) for start in range(0, len(ids), _BATCH))
        return {pk: answers for batch in batches for pk, answers in batch.items()}

    @cached_property
    def scores(self) -> Scores:
        """The panel's, with their rankings."""
        return self.score(self.answers)

    @cached_property
    def findings(self) -> list[Finding]:
        return self.findings_among(self.included)

    @cached_property
    def planned(self) -> list[Comparison]:
        return self.plan.planned(self.languages)

    def score(self, answers: Answers) -> Scores:
        return score_by_design(self.design, self.case_base, answers)

    def findings_among(self, chosen: Flags) -> list[Finding]:
        return findings_from(compare(self.measures, chosen), self.design.protocol)

    def values(self, measure: str) -> Floats:
        """The panel's."""
        return self.measures[measure][self.included]

    def differences(self, comparison: Comparison) -> Floats:
        """The panel's."""
        return comparison.differences(self.measures)[self.included]


def sample_of(snapshot: Snapshot) -> Sample:
    names = measure_names(snapshot.design.protocol.languages)
    members, rows = [], []
    for subject, score in snapshot.scores():
        flags = ("contradictory",) * bool(score.contradictory) + tuple(score.incoherent)
        identity = (subject.pk, subject.number, subject.name, score.ground, snapshot.reasons.get(subject.pk))
        members.append(Member(*identity, subject.block_order, subject.reasoning_style, flags, score.median_seconds))
        rows.append([score.measures[name] for name in names])
    columns = np.array(rows, dtype=np.float64).reshape(-1, len(names)).T
    case_base = case_base_of(snapshot.cohort.study)
    return Sample(snapshot.cohort, snapshot.design, case_base, members, dict(zip(names, columns, strict=True)))


def gathered_answers(design: Design, subject_ids: list[int]) -> Answers:
    """`answers_of` for any number of subjects."""
    parts = [
        answers_of(design, subject_ids[start : start + _BATCH]) for start in range(0, len(subject_ids) or 1, _BATCH)
    ]
    beliefs = {task: np.concatenate([part.beliefs[task] for part in parts]) for task in design.elicitations}
    return Answers(design.profiles, np.concatenate([part.ranks for part in parts]), beliefs)
