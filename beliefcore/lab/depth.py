"""Experiment 3: sequential combination through layers of sub-hypotheses, against the exact posterior."""

import math
from functools import cached_property, lru_cache
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from beliefcore.arrays import Floats, all_profiles
from beliefcore.bayes import BayesNet, BayesNode, Heuristic, Inference, Problem, Rules
from beliefcore.bayes.certainty import Reading
from beliefcore.bayes.deriving import RuleLanguage
from beliefcore.bayes.layers import antecedents, depth_of
from beliefcore.lab.base import Ascending, Experiment, Fraction, Trials
from beliefcore.lab.estimates import mean_of
from beliefcore.lab.report import Cell, Chart, Report
from beliefcore.lab.sources import Source
from beliefcore.networks import UndefinedError

FINDINGS = 8
LOG_ODDS = (1.0, 3.0)


class Method(NamedTuple):
    language: RuleLanguage
    reading: Reading | None
    is_layered: bool

    @property
    def label(self) -> str:
        reading = f", {self.reading} reading" if self.reading else ""
        return f"{'Layered' if self.is_layered else 'Flat'} {self.language.upper()}{reading}"


# Flat CF under the likelihood reading is flat SB.
METHODS = (
    Method("sb", None, True),
    Method("cf", "mycin", True),
    Method("cf", "likelihood", True),
    Method("sb", None, False),
    Method("cf", "mycin", False),
)


class Depth(Experiment):
    """A trial is one case with every finding known. Unless there is a `source`, it has a random network of its own."""

    name = "depth"
    title = "Depth"
    question = "When rules are chained through sub-hypotheses, how far do their beliefs stray from the exact answer?"

    trials: Trials = 300
    depths: Annotated[tuple[Annotated[int, Field(ge=1, le=12)], ...], Ascending, Field(min_length=1)] = (1, 2, 3, 4, 5)
    sharing: Fraction = 0.25
    source: Source | None = None

    @cached_property
    def levels(self) -> list[int]:
        """The depths to try. Any beyond a network's own would repeat that one."""
        deepest = depth_of(antecedents(self.source.problem)) if self.source else max(self.depths)
        return sorted({min(depth, deepest) for depth in self.depths})

    @property
    def conditions(self) -> int:
        return len(self.levels)

    @property
    def trial_seconds(self) -> float:
        if self.source:
            return 3 * self.source.query_seconds + 1e-3
        return 0.02 * max(1, max(self.depths) / 5) ** 3

    def observe(self, condition: int, trials: int, seed: list[int]) -> Floats:
        depth, rng = self.levels[condition], np.random.default_rng(seed)
        if self.source:
            return _errors(self.source.problem, depth, trials, rng)
        problems = (layered_problem(depth, self.sharing, rng) for _ in range(trials))
        return np.concatenate([_errors(problem, depth, 1, rng) for problem in problems])

    def report(self, sums: Floats) -> Report:
        names = [
            *((m.language, m.reading, "layered" if m.is_layered else "flat") for m in METHODS),
            ("prior", None, None),
        ]
        labels = [*(method.label for method in METHODS), "Ignoring the evidence"]
        curves = {label: [mean_of(row[at], (0, 1)) for row in sums] for at, label in enumerate(labels)}
        rows: list[dict[str, Cell]] = [
            dict(zip(("depth", "language", "cf_mapping", "rules"), (depth, *name), strict=True))
            | curve[level].cells("mean_error")
            | {"trials": int(count), "undefined": self.trials - int(count)}
            for level, depth in enumerate(self.levels)
            for name, curve, count in zip(names, curves.values(), sums[level, :, 0], strict=True)
        ]
        sb, mycin, likelihood, flat_sb, flat_cf, prior = (curve[-1].text() for curve in curves.values())
        finding = (
            f"At depth {self.levels[-1]}, layered SB misses the exact probability by {sb} on average, and layered CF "
            f"by {mycin} under the mycin reading and {likelihood} under the likelihood reading. Flat SB misses by "
            f"{flat_sb}, flat CF by {flat_cf}, and ignoring the evidence by {prior}."
        )
        if undefined := self.trials - int(sums[..., 0].min()):
            finding += (
                f" Means leave out trials in which certainties were opposed: at most {undefined:,} of {self.trials:,}."
            )
        chart = Chart(
            title="Error against depth",
            x_label="Depth (rules in the longest chain)",
            y_label="Mean distance from the exact probability",
            x=list(self.levels),
            curves=curves,
        )
        return Report(finding=finding, charts=[chart], rows=rows)


def layered_problem(depth: int, sharing: float, rng: np.random.Generator) -> Problem:
    """Layers that double in width up to eight, then eight findings. With chance `sharing`, a node has two causes."""
    states = ("true", "false")
    nodes, above = [BayesNode("H", states, (), np.array([0.5, 0.5]))], ["H"]
    for level in range(1, depth + 1):
        width = FINDINGS if level == depth else min(2**level, FINDINGS)
        layer = [f"n{level}_{number}" for number in range(width)]
        for number, name in enumerate(layer):
            parents = [above[number * len(above) // width]]
            if rng.random() < sharing and len(above) > 1:
                parents.append(str(rng.choice([other for other in above if other != parents[0]])))
            pulls = (1 - 2 * all_profiles([2] * len(parents))) @ rng.uniform(*LOG_ODDS, size=len(parents))
            chance = (1 / (1 + np.exp(rng.uniform(-1, 1) - pulls))).reshape([2] * len(parents))
            nodes.append(BayesNode(name, states, tuple(parents), np.stack([chance, 1 - chance], axis=-1)))
        above = layer
    return Problem(Inference(BayesNet("", nodes)), "H", "true", 0.5, tuple(above))


@lru_cache(maxsize=12)
def _heuristics(problem: Problem, depth: int) -> list[Heuristic]:
    rules = {True: Rules(problem, depth - 1), False: Rules(problem, 0)}
    return [rules[method.is_layered].heuristic(method.language, method.reading or "mycin") for method in METHODS]


def _errors(problem: Problem, depth: int, trials: int, rng: np.random.Generator) -> Floats:
    errors = []
    for case in problem.inference.net.sample(trials, rng=rng):
        found = {finding: case[finding] for finding in problem.findings}
        beliefs = [*(_belief(heuristic, found) for heuristic in _heuristics(problem, depth)), problem.prior]
        errors.append(np.abs(np.array(beliefs) - problem.posterior(found)))
    return np.array(errors)


def _belief(heuristic: Heuristic, found: dict[str, str]) -> float:
    try:
        return heuristic.posterior(found)
    except UndefinedError:
        return math.nan
