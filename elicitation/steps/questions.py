"""A block of an elicitation: its explanation with a practice item, then its questions."""

from dataclasses import astuple
from functools import lru_cache

from beliefcore.languages.base import Question
from elicitation.steps.base import Step
from elicitation.steps.scale import Scale
from elicitation.steps.shares import Shares


def question_key(question: Question) -> str:
    return ":".join("" if part is None else str(part) for part in astuple(question))


@lru_cache(maxsize=4096)
def question_from(key: str) -> Question:
    task, attribute, level, outcome = key.split(":")
    return Question(task, int(attribute), int(level) if level else None, int(outcome) if outcome else None)


class _Asked(Step):
    @property
    def task(self) -> str:
        return self.key.partition(":")[0]

    @property
    def stage(self) -> str:
        return self.task

    def texts(self) -> dict[str, str]:
        return self.design.question_texts(question_from(self.key))


class ScaleQuestion(_Asked, Scale):
    pass


class SharesQuestion(_Asked, Shares):
    def options(self) -> list[str]:
        return [level.label for level in self.design.protocol.attributes[question_from(self.key).attribute].levels]


class _Practice(Step):
    @property
    def task(self) -> str:
        return self.detail

    @property
    def stage(self) -> str:
        return self.task

    def texts(self) -> dict[str, str]:
        words = self.design.words
        return {part: words[f"{self.task}_{part}"] for part in ("heading", "explanation")} | {
            part: words[f"{self.task}_practice_{part}"] for part in ("given", "question", "high", "low")
        }


class ScalePractice(_Practice, Scale):
    pass


class SharesPractice(_Practice, Shares):
    """For a block in which every question divides 100."""

    def texts(self) -> dict[str, str]:
        return super().texts() | {"question": self.design.words["shares_practice"]}

    def options(self) -> list[str]:
        return self.design.words["shares_practice_options"].splitlines()
