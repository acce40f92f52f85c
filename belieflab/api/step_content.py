"""What a subject's page says and asks, as data. It is made from what the page is, so it tells no more."""

from dataclasses import dataclass, field
from typing import Any

from beliefcore.languages.base import SCALE_END
from elicitation.steps.background import Background
from elicitation.steps.base import Step
from elicitation.steps.consent import Consent
from elicitation.steps.hand_in import MOST_BYTES, TEXTS
from elicitation.steps.ranking import Ranking
from elicitation.steps.scale import Scale
from elicitation.steps.shares import Shares
from elicitation.steps.training import Training
from elicitation.workbench import FILE_FORMS, Workbench
from studies.design import Design


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    type: str
    required: bool = True
    minimum: int | None = None
    maximum: int | None = None
    choices: dict[str, str] = field(default_factory=dict)
    ends: dict[str, str] | None = None


@dataclass(frozen=True)
class Content:
    kind: str
    text: list[str]
    fields: list[Field] = field(default_factory=list)
    records: list[str] = field(default_factory=list)
    most_file_bytes: int | None = None


def most_file_bytes(step: Step | None) -> int | None:
    return MOST_BYTES if isinstance(step, Training) and step.wave.hand_in else None


def record_forms(workbench: Workbench | None) -> list[str]:
    return list(filter(workbench.offers, ("json", *FILE_FORMS))) if workbench else []


def content_of(design: Design, step: Step | None) -> Content:
    """No step is the closing page."""
    protocol, words = design.protocol, design.words
    if step is None:
        closing = [words["finished_heading"], words["finished_saved"], protocol.debriefing]
        return Content("finished", list(filter(None, closing)))
    page = step.context({})
    match step:
        case Consent():
            agreement = Field("consent", words["consent_agree"], "choice", choices={"yes": words["consent_agree"]})
            text = [protocol.title, protocol.story, words["consent_heading"], protocol.consent]
            return Content("consent", list(filter(None, text)), [agreement])
        case Training():
            asked = TEXTS if page["hand_in"] else ()
            fields = [
                Field(name, words[f"hand_in_{name}"], "text", maximum=page["hand_in"]["longest"]) for name in asked
            ]
            text = [page["heading"], page["instructions"]]
            return Content("training", text, fields, page["sentences"], most_file_bytes(step))
        case Ranking():
            fields = [
                _number(card["field"], ", ".join(card["labels"]), 1, len(page["cards"])) for card in page["cards"]
            ]
            text = [words[f"ranking_{part}"] for part in ("heading", "question", "plain_instructions")]
            return Content("ranking", text, fields)
        case Scale():
            ends = {part: page[part] for part in ("left", "middle", "right", "end_note")}
            position = Field("position", words["scale_plain_instructions"], "integer", True, 0, SCALE_END, ends=ends)
            return Content("scale", _question(step, page, words["scale_explanation"]), [position])
        case Shares():
            fields = [_number(option["field"], option["label"], 0, SCALE_END) for option in page["options"]]
            return Content("shares", [*_question(step, page), words["shares_wrong"]], fields)
    assert isinstance(step, Background)
    fields = [_background(each["field"], each["question"], page["longest"]) for each in page["questions"]]
    return Content("background", [words["background_heading"], words["background_explanation"]], fields)


def _number(name: str, label: str, minimum: int, maximum: int) -> Field:
    return Field(name, label, "integer", minimum=minimum, maximum=maximum)


def _question(step: Step, page: dict[str, Any], *how: str) -> list[str]:
    practice = [page["heading"], page["explanation"], *how, step.design.words["practice"]] if "heading" in page else []
    return [*practice, page["given"], page["question"]]


def _background(name: str, question: Any, longest: int) -> Field:
    if choices := {str(number): choice for number, choice in enumerate(question.choices)}:
        return Field(name, question.prompt, "choice", required=False, choices=choices)
    return Field(name, question.prompt, "text", required=False, maximum=longest)
