"""A study's design as one file. It holds no subjects, answers, roster or links."""

import json
from typing import Literal, Self

from pydantic import model_validator

from beliefcore.errors import InputError
from beliefcore.files.limits import DEFAULT_LIMITS
from studies.case_set import MOST_DISTINCT_PROFILES, CaseSet
from studies.documents import Document, validated
from studies.models import Study
from studies.protocol import Protocol
from studies.selectors import case_set_of, design_of

# A tally's row has up to 10 numbers, and the rest of a study far fewer than 2 more for each.
_MOST_VALUES = 12 * MOST_DISTINCT_PROFILES


class StudyFile(Document):
    format: Literal["belieflab-study"]
    version: Literal[1]
    protocol: Protocol
    cases: CaseSet | None = None

    @model_validator(mode="after")
    def _cases_fit(self) -> Self:
        if self.cases:
            self.cases.check_against(self.protocol)
        return self


def study_file_of(study: Study) -> StudyFile:
    return StudyFile(format="belieflab-study", version=1, protocol=design_of(study).protocol, cases=case_set_of(study))


def read_study_file(data: bytes, name: str) -> StudyFile:
    DEFAULT_LIMITS.check_size(len(data), name)
    if data.startswith(b"PK"):
        raise InputError(f"{name} is a zip file. If it is a study’s archive, use “load its archive” under New study.")
    if data.count(b",") > _MOST_VALUES:
        raise InputError(
            f"{name} holds more than the limit of {_MOST_VALUES:,} values, "
            f"which is room for the largest study, of {MOST_DISTINCT_PROFILES:,} profiles."
        )
    try:
        document = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not a study file, which is JSON saved from Belieflab: {error}.") from None
    return validated(StudyFile, document, source=name)
