"""A compiled network. Nothing in it changes, so one copy can be cached and shared between threads."""

import heapq
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from beliefcore.errors import InputError
from beliefcore.files.spelling import quoted
from beliefcore.networks.errors import suggestion
from beliefcore.networks.nodes import Node, Question


class Edge(NamedTuple):
    antecedent: str
    consequent: str
    link: str


class Audience(NamedTuple):
    """What each node, by position, is to one kind of user. A self-merit of None is the default one."""

    askable: tuple[bool, ...]
    costs: tuple[float, ...]
    self_merits: tuple[float | None, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Network:
    """`nodes` puts antecedents before their consequents, and everything else refers to them by position.

    `values` and `slopes` are those with nothing answered. `questions` keeps the written order.
    """

    name: str
    description: str
    nodes: tuple[Node, ...]
    positions: Mapping[str, int]
    consequents: tuple[tuple[int, ...], ...]
    tops: tuple[int, ...]
    questions: Mapping[str, Question]
    users: Mapping[str, str]
    audience: Callable[[str | None], Audience]
    values: tuple[float, ...]
    slopes: tuple[Sequence[float], ...]

    def position(self, name: str) -> int:
        if name not in self.positions:
            known = [*self.questions, *self.positions]
            raise InputError(f"there is no node called {quoted(name)}.{suggestion(name, known)}")
        return self.positions[name]

    def node(self, name: str) -> Node:
        return self.nodes[self.position(name)]

    def edges(self) -> list[Edge]:
        return [
            Edge(self.nodes[source].name, node.name, node.link.kind)
            for node in self.nodes
            if node.link
            for source in node.sources
        ]

    def idle(self) -> list[str]:
        """The nodes that lead to no top. A question with choices is idle only if all of them are."""
        leading = set(self.tops)
        for position in reversed(range(len(self.nodes))):
            if position in leading:
                leading.update(self.nodes[position].sources)
        questions = [name for name, question in self.questions.items() if leading.isdisjoint(question.nodes)]
        others = [node.name for at, node in enumerate(self.nodes) if at not in leading and not node.question]
        return questions + others

    def spread(self, starts: Iterable[int], update: Callable[[int], bool]) -> None:
        """Call `update` on `starts`, and on the consequents of each node for which it returns true, lowest first."""
        queued = set(starts)
        heap = sorted(queued)
        while heap:
            position = heapq.heappop(heap)
            if update(position):
                for consequent in self.consequents[position]:
                    if consequent not in queued:
                        queued.add(consequent)
                        heapq.heappush(heap, consequent)
