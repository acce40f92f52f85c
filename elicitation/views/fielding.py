"""Getting people into a study, and watching them through it."""

import io
from itertools import zip_longest
from typing import Any

import segno
from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from beliefcore.errors import InputError
from elicitation import enrolment, selectors
from elicitation.fielding import set_fielding, sitting_count, sitting_urls
from elicitation.models import Cohort
from studies.access import ResearcherRequest, study_page
from studies.models import Role, Study
from studies.recruiters import RECRUITERS
from studies.selectors import design_of


class FieldingForm(forms.Form):
    link_is_open = forms.BooleanField(
        label="Anyone with the join link can take part", help_text="Untick it to admit only the roster.", required=False
    )
    cap = forms.IntegerField(
        label="Close the link after this many people",
        help_text="Leave it empty for no limit. Those who have started, and those on the roster, can always go on.",
        required=False,
        min_value=0,
        max_value=10**9,
    )
    recruiter = forms.ChoiceField(
        label="Recruit through",
        required=False,
        choices=[("", "Nobody: I send the link myself"), *((name, each.title) for name, each in RECRUITERS.items())],
    )

    def __init__(self, data: Any, study: Study, sittings: int) -> None:
        super().__init__(data, initial={name: getattr(study, name) for name in self.base_fields})
        self.study, self.way_back_fields = study, [f"way_back_{sitting}" for sitting in range(sittings)]
        if chosen := RECRUITERS.get(study.recruiter):
            for number, (name, stored) in enumerate(zip_longest(self.way_back_fields, study.ways_back[:sittings]), 1):
                label = chosen.way_back_label + (f" for sitting {number}" if sittings > 1 else "")
                self.fields[name] = forms.CharField(label=label, required=False, max_length=500, initial=stored)

    def save(self) -> bool:
        """Whether the settings were taken."""
        if not self.is_valid():
            return False
        given = self.cleaned_data
        ways_back = {self.study.recruiter: [given[name] for name in self.way_back_fields if name in given]}
        try:
            set_fielding(self.study, ways_back=ways_back, **{name: given[name] for name in self.base_fields})
        except InputError as error:
            self.add_error(None, str(error))
        return not self.errors


@study_page(Role.VIEWER)
def fielding(request: ResearcherRequest, study: Study) -> HttpResponse:
    design, sittings = design_of(study), sitting_count(study)
    form = FieldingForm(request.POST if request.method == "POST" else None, study, sittings)
    if form.save():
        messages.success(request, "Saved.")
        return redirect("fielding", study.pk)
    people = study.cohorts.filter(kind=Cohort.Kind.PEOPLE).first()
    context = {
        "study": study,
        "form": form,
        "recruiter": RECRUITERS.get(study.recruiter),
        "sitting_urls": sitting_urls(study, request.role),
        "lacks_way_back": study.recruiter and sum(map(bool, study.ways_back)) < sittings,
        "is_local_only": "//127.0.0.1" in study.join_url or "//localhost" in study.join_url,
        "people": people,
        "funnel": selectors.funnel(design, people)[1:] if people else [],
    }
    return render(request, "elicitation/fielding.html", context, status=400 if form.errors else 200)


@require_safe
@study_page(Role.VIEWER)
def qr_code(request: ResearcherRequest, study: Study) -> HttpResponse:
    segno.make_qr(study.join_url, error="m").save(image := io.BytesIO(), kind="svg", scale=20, light="white")
    return HttpResponse(image.getvalue(), "image/svg+xml")


@require_POST
@study_page(Role.EDITOR)
def erase_subject(request: ResearcherRequest, study: Study, kind: str, number: int) -> HttpResponse:
    cohort = get_object_or_404(study.cohorts, kind=kind)
    subject = get_object_or_404(cohort.subjects, number=number)
    if request.POST.get("erase") != "yes":
        raise InputError("Tick the box to confirm. Erasing cannot be undone.")
    enrolment.erase(study, subject.token)
    messages.success(request, f"Erased {subject.name}.")
    return redirect(cohort)
