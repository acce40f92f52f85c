"""What the serializers have in common."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, ClassVar

from drf_spectacular.utils import extend_schema_field
from pydantic import BaseModel
from rest_framework import serializers

from beliefcore.errors import InputError
from beliefcore.networks.document import Part
from belieflab.api.problems import CODES
from studies.documents import validated

Output = serializers.Serializer[Any]
Stored = serializers.ModelSerializer[Any]
Data = dict[str, Any]
# Both databases hold it.
LARGEST = 2**31 - 1


class Input(serializers.Serializer[Any]):
    """A field that it does not know is refused, since a misspelt one would be dropped in silence."""

    one_of: ClassVar[tuple[str, ...]] = ()
    default_error_messages = {"null": "No data was given."}

    def get_fields(self) -> dict[str, Any]:
        fields = super().get_fields()
        for field in fields.values():
            if isinstance(field, serializers.ChoiceField):
                field.error_messages["invalid_choice"] = not_a_choice(field.choices)
        return fields

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping) and (unknown := [name for name in data if name not in self.fields]):
            raise serializers.ValidationError(
                {unknown[0][:80]: f"There is no such field. The fields are {', '.join(self.fields)}."}
            )
        return super().to_internal_value(data)

    def validate(self, attrs: Data) -> Data:
        if self.one_of and sum(name in attrs for name in self.one_of) != 1:
            raise serializers.ValidationError(f"Send exactly one of {', '.join(self.one_of)}.")
        return attrs


class Upload(Input):
    file = serializers.FileField()


class Problem(Output):
    code = serializers.ChoiceField(list(CODES.values()))
    message = serializers.CharField(help_text="The cause, in words to show.")
    fields = serializers.DictField(child=serializers.CharField(), help_text="The cause for each field at fault.")  # type: ignore[assignment]


class DocumentField(serializers.Field[Any, Any, Any, Any]):
    """One of the product's own documents, which checks itself and supplies its own JSON Schema."""

    def __init__(self, kind: type[BaseModel], **options: Any) -> None:
        super().__init__(**options)
        self.kind: Any = kind

    def to_internal_value(self, data: Any) -> Any:
        try:
            return self.kind.from_data(data) if issubclass(self.kind, Part) else validated(self.kind, data)
        except InputError as error:
            raise serializers.ValidationError(str(error)) from None

    def to_representation(self, value: BaseModel) -> Any:
        return value.to_data() if isinstance(value, Part) else value.model_dump(mode="json")


class Computed(serializers.Field[Any, Any, Any, Any]):
    """The `shape` of what a function makes of the whole object."""

    def __init__(self, shape: Any, compute: Callable[[Any], object], **options: Any) -> None:
        super().__init__(source="*", read_only=True, **options)
        self.shape, self.compute = shape, compute

    def to_representation(self, value: Any) -> Any:
        return None if (found := self.compute(value)) is None else self.shape.to_representation(found)


class Verbatim(serializers.ReadOnlyField):
    """Stored JSON that has this `shape` already, and so need not be walked."""

    def __init__(self, shape: Any, **options: Any) -> None:
        super().__init__(**options)
        self.shape = shape


@extend_schema_field({"type": ["string", "number", "boolean", "null"]})
class Cell(serializers.ReadOnlyField):
    pass


@extend_schema_field({"type": ["number", "null"]})
class Finite(serializers.ReadOnlyField):
    """JSON has no infinity."""

    def to_representation(self, value: float) -> float | None:
        return value if abs(value) < float("inf") else None


def not_a_choice(choices: Iterable[object]) -> str:
    return "Send one of these: " + ", ".join(f"“{choice}”" for choice in choices) + "."


def whole(least: int = 1, most: int = LARGEST, **options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=least, max_value=most, **options)


def texts(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(allow_blank=True, trim_whitespace=False), **options)
