from contextlib import suppress

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from beliefcore.errors import InputError
from studies import team
from studies.access import ResearcherRequest, study_page
from studies.forms.accounts import AccountForm
from studies.models import Role, Study
from studies.views.accounts import sign_in_as
from studies.web import posted_number

ENTRIES_PER_PAGE = 100


@study_page(Role.VIEWER, least_to_post=Role.OWNER)
def team_page(request: ResearcherRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        if "invite" in request.POST:
            team.invite(study, posted_number(request, "invite"))
        elif "revoke" in request.POST:
            team.revoke(study, posted_number(request, "revoke"))
        else:
            role = posted_number(request, "role") if request.POST.get("role") else None
            team.change_role(study, posted_number(request, "member"), role)
        return redirect("team", study.pk)
    context = {
        "study": study,
        "members": study.memberships.select_related("user").order_by("-role", "pk"),
        "is_owner": request.role == Role.OWNER,
        "invitations": team.live_invitations().filter(study=study).order_by("pk"),
        "shared_roles": team.SHARED_ROLES,
        "days": team.INVITATION_LIFE.days,
    }
    return render(request, "studies/team.html", context)


@require_safe
@study_page(Role.VIEWER)
def audit_page(request: ResearcherRequest, study: Study) -> HttpResponse:
    page = Paginator(study.audit_entries.order_by("-pk"), ENTRIES_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "studies/audit.html", {"study": study, "page": page})


@login_not_required
@never_cache
def invitation_page(request: HttpRequest, token: str) -> HttpResponse:
    """Someone new makes their account here."""
    if invitation := team.live_invitations().filter(token=token).first():
        member = request.user if isinstance(request.user, User) else None
        form = AccountForm(request.POST if request.method == "POST" and not member else None)
        if request.method != "POST" or not (member or form.is_valid()):
            is_needless = member and team.has_no_need_of(invitation, member)
            context = {"invitation": invitation, "form": form, "is_needless": is_needless}
            return render(request, "accounts/invitation.html", context)
        user = member or form.save(commit=False)
        with suppress(InputError):
            team.accept(invitation, user)
            sign_in_as(request, user)
            return redirect(invitation.study)
    return render(request, "accounts/invitation_used.html", status=404)
