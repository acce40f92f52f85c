"""A step and its answer, for an automated subject and for a preview."""

from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from beliefcore.errors import InputError
from belieflab.api.policies import json_in
from belieflab.api.shapes import Cell, Finite, Input, Output, texts, whole
from belieflab.api.step_content import most_file_bytes
from elicitation.steps import base


class Ends(Output):
    left = serializers.CharField(help_text="What 0 means. It changes sides at random, so read it each time.")
    middle = serializers.CharField()
    right = serializers.CharField(help_text="What 100 means.")
    end_note = serializers.CharField(help_text="Shown above both ends.")


class StepField(Output):
    name = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]
    type = serializers.CharField(help_text="integer, text or choice")
    required = serializers.BooleanField()  # type: ignore[assignment]
    minimum = serializers.IntegerField(allow_null=True)
    maximum = serializers.IntegerField(allow_null=True, help_text="For text, in characters.")
    choices = serializers.DictField(child=serializers.CharField(), help_text="Each value to send, with its words.")
    ends = Ends(allow_null=True)


class RankedProfile(Output):
    labels = texts()
    ranks = serializers.ListField(child=Finite(), help_text="The gold rank, the subject's own, then each language's.")


class Feedback(Output):
    languages = serializers.ListField(child=serializers.DictField(child=serializers.CharField()))
    rows = RankedProfile(many=True)
    agreement = serializers.ListField(
        child=Finite(), help_text="With the gold ranking: of the subject's own, then of each language's."
    )


class Step(Output):
    subject = serializers.CharField()
    step = serializers.IntegerField(help_text="How many are saved. Send it back with the answer.")
    steps = serializers.IntegerField(help_text="How many there are.")
    version = serializers.IntegerField(help_text="Of the wording.")
    kind = serializers.CharField(
        source="content.kind",
        help_text="consent, training, ranking, scale, shares or background; or, with nothing to send, "
        "waiting, unavailable or finished.",
    )
    text = texts(source="content.text", help_text="The words to show, in order. Some may be Markdown.")
    records = texts(source="content.records", help_text="The cases to study.")
    fields = StepField(source="content.fields", many=True)  # type: ignore[assignment]
    most_file_bytes = serializers.IntegerField(
        source="content.most_file_bytes", allow_null=True, help_text="Null unless a `file` may be attached."
    )
    record_forms = texts(help_text="Those of json, csv and xlsx in which the cases met so far can be read now.")
    corrections = texts(help_text="A researcher's notes on earlier hand-ins.")
    opens_at = serializers.DateTimeField(allow_null=True)
    completion_code = serializers.CharField(allow_null=True, help_text="Once finished.")
    feedback = Feedback(allow_null=True, help_text="Once finished and scored, at the time that the protocol names.")


class Records(Output):
    header = texts()
    rows = serializers.ListField(child=serializers.ListField(child=Cell()))


@extend_schema_field({"type": ["string", "integer"]})
class Typed(serializers.CharField):
    """As a form would post it."""


class Values(serializers.DictField):
    def get_value(self, dictionary: Any) -> Any:
        """A multipart form holds an object as JSON text."""
        if isinstance(dictionary, QueryDict):
            return json_in(str(dictionary.get("values", "{}")).encode(), "values")
        return super().get_value(dictionary)


class StepAnswer(Input):
    step = whole(0)
    values = Values(child=Typed(allow_blank=True), default=dict, help_text="By field name.")
    file = serializers.FileField(required=False, allow_empty_file=True, help_text="For a hand-in.")
    version = whole(required=False, help_text="Of the wording that was shown.")
    milliseconds = whole(0, required=False, help_text="The time taken. Without it, the server times the step.")


def attachment(step: base.Step | None, file: UploadedFile) -> dict[str, UploadedFile]:
    """Any step but a hand-in would drop it in silence."""
    if not most_file_bytes(step):
        raise InputError("That step takes no file.")
    return {"file": file}
