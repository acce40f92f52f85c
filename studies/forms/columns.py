"""Choosing a table's columns."""

from typing import Any

from django import forms
from django.http import QueryDict

from studies.protocol import MOST_ATTRIBUTES
from studies.recipes import MOST_VALUES_TO_MAP, Import

Summary = dict[str, Any]


def chosen_in(recipe: Import | None, columns: list[Summary]) -> QueryDict:
    """The columns of an earlier import that this table has too, as `ColumnsForm` would send them."""
    number_of = {column["name"]: str(number) for number, column in enumerate(columns)}
    chosen = QueryDict(mutable=True)
    if recipe:
        for name, parts in (("outcome", [recipe.outcome]), ("attributes", recipe.attributes)):
            chosen.setlist(name, [number_of[part.column] for part in parts if part.column in number_of])
    return chosen


def why_unusable(column: Summary) -> str:
    if column["distinct"] < 2:
        return "It has fewer than two values."
    if not column["values"] and "numbers" not in column:
        return column.get("unclear", f"It has more than {MOST_VALUES_TO_MAP} different values.")
    return ""


class ColumnsForm(forms.Form):
    outcome = forms.TypedChoiceField(coerce=int, error_messages={"required": "Choose the outcome."})
    attributes = forms.TypedMultipleChoiceField(coerce=int, required=False)

    def __init__(self, columns: list[Summary], data: QueryDict | None) -> None:
        super().__init__(data)
        usable = [(number, column["name"]) for number, column in enumerate(columns) if not why_unusable(column)]
        for field in self.fields.values():
            field.choices = usable  # type: ignore[attr-defined]

    def clean(self) -> None:
        chosen = sorted(set(self.cleaned_data.get("attributes", [])) - {self.cleaned_data.get("outcome")})
        if not 2 <= len(chosen) <= MOST_ATTRIBUTES:
            raise forms.ValidationError(f"Choose 2 to {MOST_ATTRIBUTES} attributes besides the outcome.")
        self.cleaned_data["attributes"] = chosen
