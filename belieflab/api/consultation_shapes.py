"""A consultation, and its explanations, as the API gives them."""

from functools import partial

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from beliefcore.networks import STRATEGIES
from belieflab.api.shapes import Finite, Input, Output, Stored, whole
from consultations.forms.consulting import MOST_K
from consultations.models import Consultation

node_name = partial(serializers.CharField, trim_whitespace=False)


@extend_schema_field(
    {
        "type": ["number", "string", "boolean", "object"],
        "description": "A value on the node's scale, yes or no, a choice, a belief in each of several choices, "
        "or null for “don't know”.",
    }
)
class Answer(serializers.JSONField):
    pass


class Settings(Input):
    strategy = serializers.ChoiceField(list(STRATEGIES))
    cutoff = serializers.FloatField(min_value=0, help_text="It stops when no question has a merit above this.")
    user_kind = node_name(allow_blank=True)
    k = whole(1, MOST_K)
    cost_cap = serializers.FloatField(allow_null=True)
    is_shared = serializers.BooleanField(help_text="Whether its two links open for anyone.")


class ConsultationSerializer(Stored):
    version = serializers.IntegerField(source="version.number")
    answering_url = serializers.CharField()
    reading_url = serializers.CharField()

    class Meta:
        model = Consultation
        fields = read_only_fields = [
            *("id", "version", "by_visitor", "started_at", "changed_at", "answering_url", "reading_url"),
            *("strategy", "cutoff", "user_kind", "k", "cost_cap", "is_shared"),
        ]


class Question(Output):
    name = serializers.CharField()
    text = serializers.CharField()
    note = serializers.CharField()
    scale = serializers.CharField(help_text="probability, certainty or number")
    limits = serializers.ListField(child=Finite(), help_text="The least and the most, or null for no limit.")
    choices = serializers.DictField(child=serializers.CharField())


class NodeEntry(Output):
    name = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]
    scale = serializers.CharField(source="node.scale")
    is_top = serializers.BooleanField()
    question = Question(source="node.question", allow_null=True)


class Conclusion(Output):
    name = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]
    scale = serializers.CharField()
    value = Finite()
    start = Finite()
    low = Finite(help_text="It will end between `low` and `high`, whatever the remaining answers.")
    high = Finite()


class ConsultationState(Output):
    consultation = ConsultationSerializer()
    next = Question(source="engine.next_question", allow_null=True)
    conclusions = Conclusion(source="engine.conclusions", many=True, help_text="The leader first.")
    is_settled = serializers.BooleanField(source="engine.is_settled", help_text="No answer can change the leader.")
    answers = serializers.DictField(source="engine.answers", child=Answer(allow_null=True))
    beliefs = serializers.DictField(source="engine.beliefs", child=Finite())
    merits = serializers.DictField(source="engine.merits", child=Finite(), help_text="Of each open question.")


class Link(Output):
    antecedent = serializers.CharField()
    consequent = serializers.CharField()
    link = serializers.CharField()
    link_merit = Finite()
    merit = Finite()


class Why(Output):
    question = serializers.CharField()
    top = serializers.CharField()
    merit = Finite()
    self_merit = Finite()
    influence = Finite()
    path = Link(many=True, help_text="The strongest way from the question to the top.")


class Contribution(Output):
    antecedent = serializers.CharField()
    value = Finite()
    start = Finite()
    link_merit = Finite()
    effect = Finite(help_text="How far the antecedent's move from its start has moved the node.")
    strength = Finite(help_text="Its rule's likelihood ratio or certainty factor now; null if infinite, or no rule.")


class How(Output):
    node = serializers.CharField()
    value = Finite()
    start = Finite()
    answered = serializers.BooleanField()
    link = serializers.CharField(allow_null=True)
    contributions = Contribution(many=True)
