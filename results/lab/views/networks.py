"""Asking a network, and putting it to use."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from beliefcore.bayes import inference_on
from beliefcore.bayes.certainty import READINGS
from beliefcore.errors import InputError
from beliefcore.lab import Source
from consultations.views.files import download
from results.lab.derivations import request_rules
from results.lab.forms import READING_CHOICES
from results.lab.inputs import source_of
from results.lab.models import Network, State
from results.lab.networks import create_study_from
from results.lab.selectors import derivations_of
from results.lab.views.owning import owned, page
from studies.access import ResearcherRequest
from studies.web import posted_number

EXPERIMENTS_ON_NETWORKS = ("dependence", "noise", "depth")
DERIVATIONS_SHOWN = 20


@require_safe
@owned(Network)
def query(request: ResearcherRequest, network: Network) -> HttpResponse:
    """The evidence is in the address, so that a query can be kept as a link."""
    net, evidence, nodes, refusal = network.net, dict[str, str](), [], None
    try:
        evidence.update(map(net.assignment, request.GET.getlist("known")))
        posteriors = inference_on(net).posteriors(net.nodes, evidence)
        for name, node in net.nodes.items():
            states = [
                {"name": state, "chance": chance, "is_known": evidence.get(name) == state}
                | {"link": _address(evidence, name, None if evidence.get(name) == state else state)}
                for state, chance in zip(node.states, posteriors[name].tolist(), strict=True)
            ]
            nodes.append({"name": name, "parents": node.parents, "is_known": name in evidence, "states": states})
    except InputError as refused:
        refusal = refused
    known = {f"{name} = {state}": _address(evidence, name, None) for name, state in evidence.items()}
    return page(request, "query", refusal, network=network, nodes=nodes, known=known)


@owned(Network)
def use(request: ResearcherRequest, network: Network) -> HttpResponse:
    """A hypothesis is chosen first, by GET, so that the findings that bear on it can be proposed."""
    given, refusal = request.POST if request.method == "POST" else request.GET, None
    chosen, problem = given.getlist("findings"), None
    try:
        if request.method == "POST":
            return _used(request, network)
        if "hypothesis" in given:
            problem = source_from(network, given).problem
            chosen = list(problem.findings)
    except InputError as refused:
        refusal = refused
    derivations = list(derivations_of(network)[:DERIVATIONS_SHOWN])
    context: dict[str, Any] = {
        "given": given,
        "chosen": chosen,
        "readings": READING_CHOICES,
        "derivations": derivations,
    }
    context["is_live"] = request.method != "POST" and any(each.state == State.RUNNING for each in derivations)
    context["options"] = {
        name: {f"{name}={state}": state for state in node.states} for name, node in network.net.nodes.items()
    }
    context["others"] = [name for name, states in context["options"].items() if given.get("hypothesis") not in states]
    return page(request, "use", refusal, network=network, experiments=EXPERIMENTS_ON_NETWORKS, **context)


@require_safe
@owned(Network)
def export(request: ResearcherRequest, network: Network) -> HttpResponse:
    return download(network.bif, "text/plain", network.title, "network.bif")


@require_POST
@owned(Network)
def delete(request: ResearcherRequest, network: Network) -> HttpResponse:
    network.delete()
    messages.success(request, f"“{network.title}” was deleted. Its knowledge bases, studies and experiments remain.")
    return redirect("lab")


def source_from(network: Network, given: QueryDict) -> Source:
    return source_of(network, given.get("hypothesis", ""), given.getlist("findings"))


def _used(request: ResearcherRequest, network: Network) -> HttpResponse:
    source, action = source_from(network, request.POST), request.POST.get("action")
    if not source.findings:
        raise InputError("Tick at least one finding.")
    if action == "study":
        study = create_study_from(
            network, source, cases=posted_number(request, "cases"), balanced="balanced" in request.POST
        )
        return redirect("design-cases", study.pk)
    posed = {"hypothesis": source.hypothesis, "findings": source.problem.findings}
    if action in EXPERIMENTS_ON_NETWORKS:
        return redirect(reverse("new-experiment", args=[action], query={"network": network.pk, **posed}))
    reading = next((each for each in READINGS if each == request.POST.get("reading")), READINGS[0])
    request_rules(network, source, is_layered=request.POST.get("shape") == "layered", reading=reading)
    return redirect(reverse("bayes-use", args=[network.pk], query=posed, fragment="derived"))


def _address(evidence: Mapping[str, str], name: str, state: str | None) -> str:
    changed = {**evidence, name: state}
    return "?" + urlencode([("known", f"{node}={known}") for node, known in changed.items() if known is not None])
