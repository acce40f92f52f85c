"""The page on which a researcher makes and revokes tokens."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from beliefcore.errors import InputError
from belieflab.api import tokens
from belieflab.api.models import LONGEST_NAME
from studies.access import ResearcherRequest
from studies.forms.accounts import ConfirmedForm


class TokenForm(ConfirmedForm):
    name = forms.CharField(label="What it is for", max_length=LONGEST_NAME, help_text="Such as “R on my laptop”.")
    field_order = ["name"]


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def token_page(request: ResearcherRequest) -> HttpResponse:
    form, secret = TokenForm(request), None
    if form.is_valid():
        try:
            secret = tokens.issue(request.user, form.cleaned_data["name"])
        except InputError as error:
            form.add_error(None, str(error))
    context = {"form": form, "secret": secret, "tokens": tokens.tokens_of(request.user)}
    return render(request, "api/tokens.html", context, status=400 if form.errors else 200)


@require_POST
def revoke_token(request: ResearcherRequest, token_id: int) -> HttpResponse:
    token = get_object_or_404(tokens.tokens_of(request.user), pk=token_id)
    token.delete()
    messages.success(request, f"Revoked “{token.name}”.")
    return redirect("api-tokens")
