"""Tables, reports and archives."""

from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import exceptions, serializers

from belieflab.api.absences import not_among
from belieflab.api.base import Endpoint, download, operation
from belieflab.api.endpoints.subjects import COHORT
from belieflab.api.shapes import Output, Stored, Upload
from results.archives.loading import request_load
from results.exports.making import FORMATS, current_exports, formats_for, request_export
from results.exports.tables import tidy_for
from results.models import ArchiveLoad, Export, Figure
from results.selectors import stored_sections
from results.views import downloads
from studies.models import Role


class TidyTable(Output):
    name = serializers.CharField()
    description = serializers.CharField()


class ExportSerializer(Stored):
    is_pending = serializers.BooleanField()
    is_outdated = serializers.BooleanField(help_text="The results have changed since it was made. Ask for it again.")

    class Meta:
        model = Export
        fields = read_only_fields = [
            "format",
            "is_pending",
            "is_outdated",
            "percent",
            "error",
            "made_at",
            "scored",
            "size",
        ]


class ArchiveLoadSerializer(Stored):
    class Meta:
        model = ArchiveLoad
        fields = read_only_fields = ["id", "name", "percent", "error", "is_done", "study"]


def _why_no_table(endpoint: Endpoint) -> str:
    cohort = endpoint.cohort
    analysed = [table.name for section in stored_sections(cohort) for table in section.tables]
    drawn = Figure.objects.of(cohort).values_list("name", flat=True)
    return not_among("table", dict.fromkeys([*tidy_for(cohort), "tests", *analysed, *drawn]))


def _why_no_export(endpoint: Endpoint) -> str:
    if (format := endpoint.kwargs["format"]) not in (formats := formats_for(endpoint.cohort)):
        return not_among("format", formats)
    return f"That export has not been made. Post to exports/{format}, then read it until it is no longer pending."


class Tables(Endpoint):
    @operation("List the tables of data", Role.VIEWER, lists=TidyTable)
    def get(self) -> Any:
        """`tests`, and the name of any analysis's table or figure, can be downloaded in the same way."""
        return [{"name": name, "description": each.description} for name, each in tidy_for(self.cohort).items()]


class OneExport(Endpoint):
    @operation("See whether an export is ready", Role.VIEWER, gives=ExportSerializer)
    def get(self) -> Export:
        if not (export := current_exports(self.cohort).filter(format=self.kwargs["format"]).first()):
            raise exceptions.NotFound(_why_no_export(self))
        return export

    @operation("Ask for an export", Role.VIEWER, gives=ExportSerializer, status=202)
    def post(self) -> Export:
        """The formats are report, workbook, latex and archive. It replaces the last one of its format."""
        return request_export(self.cohort, self.kwargs["format"])


class Archives(Endpoint):
    @operation("Load an archive as a new study", takes=Upload, gives=ArchiveLoadSerializer, status=202)
    def post(self, file: UploadedFile) -> ArchiveLoad:
        return request_load(self.user, file)


class OneArchive(Endpoint):
    @operation("See whether an archive is loaded", gives=ArchiveLoadSerializer)
    def get(self) -> ArchiveLoad:
        return get_object_or_404(self.user.archive_loads, pk=self.kwargs["load_id"])


_EXPORT = f"{COHORT}/exports/<slug:format>"
_MEDIA_TYPES = [each.content_type.partition(";")[0] for each in FORMATS.values()]
urlpatterns = [
    path(f"{COHORT}/tables", Tables.as_view()),
    path(
        f"{COHORT}/tables/<slug:name>.csv",
        download("Download a table", Role.VIEWER, downloads.table, "text/csv", why_absent=_why_no_table),
    ),
    path(_EXPORT, OneExport.as_view()),
    path(
        f"{_EXPORT}/file",
        download("Download an export", Role.VIEWER, downloads.export_file, *_MEDIA_TYPES, why_absent=_why_no_export),
    ),
    path("archives", Archives.as_view()),
    path("archives/<int:load_id>", OneArchive.as_view()),
]
