"""Reached through `door`, which drops a last slash."""

from django.urls import include, path

from belieflab.api.endpoints import (
    account,
    cases,
    consultations,
    experiments,
    exports,
    fielding,
    knowledge_bases,
    networks,
    paper,
    previews,
    printing,
    results,
    steps,
    studies,
    subjects,
    team,
)
from belieflab.api.problems import ROOT
from belieflab.api.schema import reference

SECTIONS = {
    "Studies": studies,
    "Cases": cases,
    "Previews": previews,
    "Team": team,
    "Fielding": fielding,
    "Printing": printing,
    "Paper and hand-ins": paper,
    "Subjects": subjects,
    "Taking part": steps,
    "Results": results,
    "Exports": exports,
    "Knowledge bases": knowledge_bases,
    "Consultations": consultations,
    "Networks": networks,
    "Experiments": experiments,
    "Account": account,
}
_FILES = ("openapi.json", "swagger-ui-bundle.js", "swagger-ui.css")

urlpatterns = [
    path(ROOT[1:], reference),
    *(path(ROOT[1:] + name, reference, {"name": name}) for name in _FILES),
    *(path(ROOT[1:], include(module)) for module in SECTIONS.values()),
]
