"""A hypothesis in a network, and the findings that bear on it."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from beliefcore.arrays import TOLERANCE, Floats, Ints, all_profiles, apportion
from beliefcore.bayes.inference import Evidence, Inference
from beliefcore.cases import CaseBase, Schema, Variable
from beliefcore.errors import InputError
from beliefcore.files.spelling import listed, quoted

MOST_PROFILES = 100_000


@dataclass(frozen=True, eq=False)
class Problem:
    """h is that the node `hypothesis` is in `state`, and not-h that it is in any other."""

    inference: Inference
    hypothesis: str
    state: str
    prior: float
    findings: tuple[str, ...]

    @classmethod
    def pose(cls, inference: Inference, hypothesis: str, findings: Sequence[str] = ()) -> Self:
        """`hypothesis` is NODE=STATE. With no `findings`, take each root and leaf that alone says something of h."""
        net = inference.net
        name, state = net.assignment(hypothesis)
        prior = inference.query(name)[state]
        if not TOLERANCE < prior < 1 - TOLERANCE:
            raise InputError(f"the probability of {quoted(hypothesis)} is {prior:.0f}, so no finding could change it.")
        chosen = list(dict.fromkeys(net.node(finding).name for finding in findings))
        if name in chosen:
            raise InputError(f"{quoted(name)} is the hypothesis, so it cannot be a finding too.")
        ends = [each for each, node in net.nodes.items() if each != name and not (node.parents and net.children[each])]
        tables = joint_with(inference, name, [state], chosen or ends)
        if not (telling := [each for each, table in tables.items() if is_telling(table)]):
            which = f"none of {listed(chosen)}" if chosen else "no root or leaf of the network"
            raise InputError(f"{which} says anything about {quoted(hypothesis)} by itself. Choose other findings.")
        return cls(inference, name, state, prior, tuple(chosen or telling))

    @property
    def label(self) -> str:
        return f"{self.hypothesis} = {self.state}"

    def posterior(self, evidence: Evidence) -> float:
        return self.inference.query(self.hypothesis, evidence)[self.state]

    def distribution(self, findings: Sequence[str]) -> tuple[Schema, Ints, Floats]:
        """Every profile of these findings, and the (profiles, 2) chances of each together with h and with not-h."""
        nodes = self.inference.net.nodes
        shape = [len(nodes[name].states) for name in findings]
        if math.prod(shape) > MOST_PROFILES:
            raise InputError(f"these findings make more profiles than the limit of {MOST_PROFILES:,}. Choose fewer.")
        states = nodes[self.hypothesis].states
        joint = self.inference.joint([*findings, self.hypothesis]).reshape(-1, len(states))
        is_h = np.array(states) == self.state
        other = str(np.array(states)[~is_h][0]) if len(states) == 2 else f"not {self.state}"
        attributes = tuple(Variable(name, nodes[name].states) for name in findings)
        schema = Schema(attributes, Variable(self.hypothesis, (self.state, other)))
        return schema, all_profiles(shape), np.column_stack([joint[:, side].sum(axis=1) for side in (is_h, ~is_h)])

    def case_base(self, cases: int, *, balanced: bool = True) -> CaseBase:
        """Cases in the network's own proportions, rounded. If `balanced`, within each outcome, and half are h."""
        schema, profiles, joint = self.distribution(self.findings)
        totals = apportion(np.array([1, 1] if balanced else [self.prior, 1 - self.prior]), cases)
        if not totals.all():
            raise InputError(
                f"{cases:,} cases are too few for both outcomes to turn up. Ask for more, or balance them."
            )
        counts = np.column_stack([apportion(column, total) for column, total in zip(joint.T, totals, strict=True)])
        seen = counts.any(axis=1)
        return CaseBase(schema, profiles[seen], counts[seen])


def joint_with(inference: Inference, name: str, states: Collection[str], others: Sequence[str]) -> dict[str, Floats]:
    """For each of `others`, the (states, 2) chances of its states together with `name` in `states`, and not in them."""
    chances = inference.query(name)
    sides = [[state for state in chances if (state in states) == inside] for inside in (True, False)]
    given = [(sum(map(chances.__getitem__, side)), inference.posteriors(others, {name: side})) for side in sides]
    return {other: np.column_stack([chance * found[other] for chance, found in given]) for other in others}


def is_telling(joint: Floats) -> bool:
    likelihoods = joint / joint.sum(axis=0)
    return bool(np.ptp(likelihoods, axis=1).max() > TOLERANCE)
