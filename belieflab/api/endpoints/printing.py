"""What is printed for a study on paper. A draft has none of it."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.staticfiles import finders
from django.http import HttpResponse
from django.urls import path
from rest_framework import serializers

from belieflab.api import absences
from belieflab.api.base import Endpoint, download, operation
from belieflab.api.endpoints.studies import STUDY
from belieflab.api.shapes import Finite, Output, texts
from elicitation.paper.questionnaire import Questionnaire
from elicitation.path import block_orders
from elicitation.views import paper
from studies.models import Role

_STYLE_SHEET = re.compile(rf'<link rel="stylesheet" href="{settings.STATIC_URL}([^"]+)">')
_OTHER_ASSET = re.compile(rf'<link [^>]*href="{settings.STATIC_URL}[^>]*>|<script [^>]*></script>')


class Ruler(Output):
    title = serializers.CharField()
    items = texts(help_text="The labels of the questions that it reads.")
    values = serializers.ListField(child=Finite(), help_text="At even steps from the line's left end to its right.")


class Printable(Output):
    orders = texts(help_text="Of the blocks. There is a questionnaire for each; hand them out evenly.")
    rulers = Ruler(many=True)


class Printables(Endpoint):
    @operation("List the questionnaires and rulers", Role.VIEWER, gives=Printable)
    def get(self) -> Any:
        printed = Questionnaire.of(self.study)
        return {"orders": block_orders(printed.design), "rulers": printed.rulers()}


def _to_keep(view: Callable[..., Any]) -> Callable[..., HttpResponse]:
    """The page with its styles inside it, so that a saved copy prints at the size that the rulers read."""

    def style(link: re.Match[str]) -> str:
        return f"<style>{Path(str(finders.find(link[1]))).read_text(encoding='utf-8')}</style>"

    def kept(*arguments: Any, **named: Any) -> HttpResponse:
        page = _STYLE_SHEET.sub(style, view(*arguments, **named).text)
        return HttpResponse(_OTHER_ASSET.sub("", page), headers={"Content-Disposition": "attachment"})

    return kept


def why_unprinted(endpoint: Endpoint) -> str:
    return absences.of_print(endpoint.study)


urlpatterns = [
    path(f"{STUDY}/questionnaires", Printables.as_view()),
    path(
        f"{STUDY}/questionnaires/<slug:order>.html",
        download(
            "Download a questionnaire to print",
            Role.VIEWER,
            _to_keep(paper.questionnaire),
            "text/html",
            why_absent=why_unprinted,
        ),
    ),
    path(
        f"{STUDY}/rulers.html",
        download(
            "Download rulers to print", Role.VIEWER, _to_keep(paper.rulers), "text/html", why_absent=why_unprinted
        ),
    ),
]
