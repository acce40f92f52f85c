"""A researcher's knowledge bases, with their versions, files and consultations."""

from functools import cache

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from beliefcore.errors import InputError
from beliefcore.networks import limits, to_json, to_yaml
from beliefcore.networks.examples import EXAMPLES, example
from consultations import consulting, services
from consultations.models import KnowledgeBase
from consultations.selectors import consultations_of, contents_of
from consultations.services import Document
from consultations.views.files import download
from consultations.views.owning import owners_page, page
from studies.access import ResearcherRequest
from studies.models import secret_token
from studies.web import posted_file, posted_number

PER_PAGE = 30
WRITERS = {"yaml": ("application/yaml", to_yaml), "json": ("application/json", to_json)}
FILE_LIMITS = {"bytes": limits.BYTES, "megabytes": limits.MEGABYTES}


@never_cache
def knowledge_bases(request: ResearcherRequest) -> HttpResponse:
    refusal = None
    if request.method == "POST":
        try:
            knowledge_base = _made(request)
            if "consult" in request.POST:
                return redirect(consulting.start(knowledge_base, attempt=request.POST.get("attempt", "")))
            return redirect(knowledge_base)
        except InputError as refused:
            refusal = refused
    own = KnowledgeBase.objects.filter(owner=request.user).order_by("-changed_at")
    context = {
        "own": Paginator(own, PER_PAGE).get_page(request.GET.get("page")),
        "examples": _examples(),
        "limits": FILE_LIMITS,
        "attempt": secret_token(),
        "error": refusal,
    }
    return render(request, "consultations/list.html", context, status=400 if refusal else 200)


@cache
def _examples() -> dict[str, Document]:
    return {name: example(name) for name in EXAMPLES}


def _made(request: ResearcherRequest) -> KnowledgeBase:
    if "example" in request.POST:
        return services.copy_of_example(request.user, request.POST["example"])
    document = (
        Document.from_data(services.STARTER) if "blank" in request.POST else services.document_in(posted_file(request))
    )
    return services.find_or_create(request.user, document)


@owners_page
def versions(request: ResearcherRequest, knowledge_base: KnowledgeBase) -> HttpResponse:
    if request.method == "POST":
        seen = posted_number(request, "version")
        if "restore" in request.POST:
            version = services.restore(knowledge_base, posted_number(request, "restore"), seen=seen)
        else:
            document = services.document_in(posted_file(request))
            version = services.revise(knowledge_base, lambda _: document, seen=seen, note="Imported from a file")
        messages.success(request, f"That is now the latest, version {version.number}.")
        return redirect("knowledge-base-versions", knowledge_base.pk)
    listed = Paginator(knowledge_base.versions.order_by("-number"), PER_PAGE).get_page(request.GET.get("page"))
    return page(request, knowledge_base, "versions", versions=listed, limits=FILE_LIMITS)


@require_safe
@owners_page
def export(request: ResearcherRequest, knowledge_base: KnowledgeBase, version: int, ending: str) -> HttpResponse:
    if ending not in WRITERS:
        raise Http404
    (media_type, write), document = (
        WRITERS[ending],
        contents_of(services.version_numbered(knowledge_base, version)).document,
    )
    return download(write(document), media_type, document.name, f"v{version}.{ending}")


@owners_page
def consultations(request: ResearcherRequest, knowledge_base: KnowledgeBase) -> HttpResponse:
    held = consultations_of(knowledge_base)
    if request.method != "POST":
        listed = Paginator(held, PER_PAGE).get_page(request.GET.get("page"))
        by_visitors = held.filter(by_visitor=True).count()
        return page(request, knowledge_base, "consultations", consultations=listed, by_visitors=by_visitors)
    if "share" in request.POST:
        services.share_knowledge_base(knowledge_base, request.POST["share"] == "yes")
    elif "replace" in request.POST:
        services.replace_link(knowledge_base)
        messages.success(request, "This knowledge base has a new link, and the old one no longer opens.")
    elif "delete" in request.POST:
        held.filter(pk=posted_number(request, "delete")).delete()
    elif "clear" in request.POST:
        held.filter(by_visitor=True).delete()
    else:
        return redirect(consulting.start(knowledge_base, attempt=request.POST.get("attempt", "")))
    return redirect("consultations", knowledge_base.pk)


@require_POST
@owners_page
def delete(request: ResearcherRequest, knowledge_base: KnowledgeBase) -> HttpResponse:
    if request.POST.get("sure") != "yes":
        raise InputError("Nothing was deleted, because the box was not ticked.")
    knowledge_base.delete()
    messages.success(request, f"Deleted “{knowledge_base.title}”.")
    return redirect("knowledge-bases")
