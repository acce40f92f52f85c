# mypy: allow-untyped-calls
"""The OpenAPI schema, and the page for browsing it."""

import re
from functools import cache
from importlib import import_module
from importlib.resources import files
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.views import static
from django.views.decorators.gzip import gzip_page
from drf_spectacular import openapi
from drf_spectacular.extensions import OpenApiAuthenticationExtension, OpenApiSerializerFieldExtension
from drf_spectacular.generators import EndpointEnumerator, SchemaGenerator
from drf_spectacular.plumbing import ResolvedComponent
from rest_framework.serializers import ListSerializer

from belieflab.api.door import URLCONF
from belieflab.api.problems import problem

_SWAGGER = files("drf_spectacular_sidecar") / "static/drf_spectacular_sidecar/swagger-ui-dist"


class AutoSchema(openapi.AutoSchema):
    def get_tags(self) -> list[str]:
        """The module that routes it."""
        sections = import_module(URLCONF).SECTIONS.items()
        return [title for title, module in sections if type(self.view) in (r.callback.cls for r in module.urlpatterns)]

    def get_operation_id(self) -> str:
        return re.sub(r"\W+", "_", str(self.get_summary()).lower()).strip("_")

    def _is_list_view(self, serializer: Any = None) -> bool:
        """So that paging is described, though an operation's replies are listed by status."""
        replies: Any = self.get_response_serializers()
        return isinstance(serializer or replies.get(200), ListSerializer)


class BearerScheme(OpenApiAuthenticationExtension):
    target_class, match_subclasses = "belieflab.api.policies.Bearer", True

    def __init__(self, target: Any) -> None:
        super().__init__(target)
        self.name = type(target).__name__

    def get_security_definition(self, auto_schema: openapi.AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": self.target.description}


class DocumentSchema(OpenApiSerializerFieldExtension):
    target_class, match_subclasses = "belieflab.api.shapes.DocumentField", True

    def map_serializer_field(self, auto_schema: openapi.AutoSchema, direction: Any) -> dict[str, Any]:
        """The prefix keeps a document's parts apart from the serializers of the same names."""
        kind = self.target.kind
        whole = kind.model_json_schema(ref_template="#/components/schemas/Document.{model}")
        for name, part in (whole.pop("$defs", {}) | {kind.__name__: whole}).items():
            component = ResolvedComponent(f"Document.{name}", ResolvedComponent.SCHEMA, part, name)
            auto_schema.registry.register_on_missing(component)
        return component.ref


class ComputedSchema(OpenApiSerializerFieldExtension):
    target_class = "belieflab.api.shapes.Computed"

    def map_serializer_field(self, auto_schema: openapi.AutoSchema, direction: Any) -> dict[str, Any]:
        return auto_schema._map_serializer_field(self.target.shape, direction)


class VerbatimSchema(ComputedSchema):
    target_class = "belieflab.api.shapes.Verbatim"


class Endpoints(EndpointEnumerator):
    def should_include_endpoint(self, path: str, callback: Any) -> bool:
        """The library leaves out an address that ends in `.{format}`, taking it for an alias. Figures' do."""
        return super().should_include_endpoint(path.removesuffix(".{format}"), callback)


class Generator(SchemaGenerator):
    endpoint_inspector_cls = Endpoints


@cache
def openapi_schema() -> dict[str, Any]:
    return Generator(urlconf=URLCONF).get_schema(public=True)


@gzip_page
def reference(request: HttpRequest, name: str = "") -> HttpResponseBase:
    """It describes the product and holds no data, so anyone may read it."""
    if request.method not in ("GET", "HEAD"):
        refusal: HttpResponse = problem(405, "This can only be read.", headers={"Allow": "GET, HEAD"})
        return refusal
    if name == "openapi.json":
        return JsonResponse(openapi_schema())
    return static.serve(request, name, str(_SWAGGER)) if name else render(request, "api/reference.html")
