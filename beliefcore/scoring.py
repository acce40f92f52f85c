"""From subjects' answers to each language's ranking and its validity."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from beliefcore.arrays import TOLERANCE, Flags, Floats, Ints
from beliefcore.cases import CaseBase
from beliefcore.gold import GoldMethod, gold_ranks
from beliefcore.languages import LANGUAGES
from beliefcore.ranks import CORRELATIONS, Correlation, average_ranks

RELIABILITY = "reliability"
VALIDITIES = ("external", "descriptive")


@dataclass(frozen=True)
class Answers:
    """Any number of subjects' answers, NaN where there is none.

    `ranks` is (subjects, profiles), lower for more likely and equal for ties.
    `beliefs` holds an array per task, shaped as its `Elicitation` describes.
    """

    profiles: Ints
    ranks: Floats
    beliefs: Mapping[str, Floats]

    def take(self, subjects: Flags | Ints | slice) -> "Answers":
        return Answers(
            self.profiles, self.ranks[subjects], {task: each[subjects] for task, each in self.beliefs.items()}
        )


@dataclass(frozen=True)
class Scores:
    """Average ranks over `profiles`, and a value per subject of each measure, NaN where undefined."""

    profiles: Ints
    gold: Floats
    human: Floats
    rankings: dict[str, Floats]
    measures: dict[str, Floats]
    contradictory: dict[str, Flags]


def is_reliable(reliability: Floats, above: float = 0) -> Flags:
    """Schocken and Wang's rule for whom to include."""
    return reliability > above + TOLERANCE


def measure_names(languages: Collection[str]) -> list[str]:
    """The columns of Table 1, in the paper's order."""
    return [RELIABILITY, *(f"{name}_{validity}" for validity in VALIDITIES for name in LANGUAGES if name in languages)]


def score(
    case_base: CaseBase,
    answers: Answers,
    *,
    gold: GoldMethod = "observed",
    languages: Collection[str] = LANGUAGES,
    correlation: Correlation = "spearman",
) -> Scores:
    """Score each of `languages` that the answers allow. Profiles with no cases are left out."""
    correlate = CORRELATIONS[correlation]
    has_cases = case_base.counts_of(answers.profiles).any(axis=1)
    profiles = answers.profiles[has_cases]
    membership = case_base.schema.membership(profiles)
    truth = gold_ranks(case_base, profiles, method=gold)
    human = average_ranks(answers.ranks[:, has_cases])
    ranked_levels = membership.any(axis=1, keepdims=True)

    rankings, contradictory, measures = {}, {}, {RELIABILITY: correlate(human, truth)}
    for name, language in LANGUAGES.items():
        if name not in languages or language.elicitation.task not in answers.beliefs:
            continue
        beliefs = language.elicitation.complete(answers.beliefs[language.elicitation.task], case_base.schema)
        # A level that no ranked profile has may go unanswered; any number serves in its place.
        support = language.calculus(np.where(ranked_levels, beliefs, 0), membership)
        rankings[name], contradictory[name] = average_ranks(-support.scores), support.contradictory
        measures[f"{name}_external"] = correlate(rankings[name], truth)
        measures[f"{name}_descriptive"] = correlate(rankings[name], human)
    in_order = {name: measures[name] for name in measure_names(rankings)}
    return Scores(profiles, truth, human, rankings, in_order, contradictory)
