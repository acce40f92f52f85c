"""A page's refusal is worded for someone who sees the form. A program needs the field and its range."""

from typing import Any

from rest_framework.serializers import ValidationError

from beliefcore.errors import InputError
from belieflab.api.shapes import not_a_choice
from belieflab.api.step_content import Field, content_of
from elicitation.models import Subject
from elicitation.path import step_at
from elicitation.services import StaleStepError, UnavailableError
from elicitation.steps.base import Step, typed_text, whole_number
from studies.design import Design


def for_subject(error: InputError, design: Design, subject: Subject, number: int, values: dict[str, Any]) -> Exception:
    step = step_at(design, subject, subject.step)
    expected = f"The step to answer is {subject.step}." if step else "Every step has been answered."
    if isinstance(error, UnavailableError):
        return error
    if isinstance(error, StaleStepError):
        return StaleStepError(f"Step {number} already has a different answer, which stands. {expected}")
    if step is None or number != subject.step:
        return ValidationError({"step": expected})
    return for_step(error, step, values)


def for_step(error: InputError, step: Step, values: dict[str, Any]) -> Exception:
    """The page's own words stand if no one field is at fault, as when shares do not add up."""
    content = content_of(step.design, step)
    blank = "0" if content.kind == "shares" else ""
    faults = {
        field.name: fault
        for field in content.fields
        if (fault := _fault(field, typed_text(values.get(field.name)) or blank))
    }
    return ValidationError({"values": faults}) if faults else error


def _fault(field: Field, text: str) -> str | None:
    if not (text or field.required):
        return None
    if field.type == "choice":
        return None if text in field.choices else not_a_choice(field.choices)
    least, most = field.minimum or 0, field.maximum or 0
    if field.type == "integer":
        return f"Send a whole number from {least} to {most}." if whole_number(text, least, most) is None else None
    return None if 0 < len(text) <= most else f"Send text of 1 to {most:,} characters."
