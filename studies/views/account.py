"""A researcher's own account."""

from collections.abc import Callable
from textwrap import wrap

import segno
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from beliefcore.errors import InputError
from studies import accounts, mail, two_factor
from studies.access import ResearcherRequest
from studies.forms.accounts import ConfirmedCodeForm, EmailForm, PasswordForm


@never_cache
def account_page(request: ResearcherRequest) -> HttpResponse:
    context = {
        "can_mail": mail.can_send(),
        "has_two_factor": two_factor.is_on(request.user),
        "codes_left": two_factor.recovery_codes_left(request.user),
    }
    return render(request, "accounts/account.html", context)


@never_cache
def change_email(request: ResearcherRequest) -> HttpResponse:
    form = EmailForm(request, initial={"email": request.user.email})
    if form.is_valid():
        accounts.change_email(request.user, form.cleaned_data["email"])
        return _done(request, "Your email address is saved.")
    return render(request, "accounts/change.html", {"form": form, "action": "Change your email address"})


@never_cache
def change_password(request: ResearcherRequest) -> HttpResponse:
    form = PasswordForm(request)
    if form.is_valid():
        accounts.change_password(request.user, form.cleaned_data["new_password1"])
        update_session_auth_hash(request, request.user)
        return _done(request, "Your password is changed, and your other browsers are signed out.")
    return render(request, "accounts/change.html", {"form": form, "action": "Change your password"})


@never_cache
def turn_on_two_factor(request: ResearcherRequest) -> HttpResponse:
    if two_factor.is_on(request.user):
        return redirect("account")
    form = ConfirmedCodeForm(request)
    form.fields["code"].help_text = "The six digits that the app now shows."
    if form.is_valid():
        try:
            codes = two_factor.turn_on(request.user, form.cleaned_data["code"], form.cleaned_data["current_password"])
        except InputError as error:
            form.add_error("code", str(error))
        else:
            update_session_auth_hash(request, request.user)
            return _recovery_codes(request, codes)
    app = two_factor.unconfirmed_app(request.user)
    context = {
        "form": form,
        "qr_code": segno.make(app.config_url).svg_data_uri(scale=5, light="#fff"),
        "key": " ".join(wrap(two_factor.key_of(app), 4)),
    }
    return render(request, "accounts/two_factor.html", context)


@never_cache
def turn_off_two_factor(request: ResearcherRequest) -> HttpResponse:
    def turn_off() -> HttpResponse:
        two_factor.turn_off(request.user)
        return _done(request, "Two-factor sign-in is off.")

    return _with_both_factors(request, "Turn off two-factor sign-in", turn_off)


@never_cache
def renew_recovery_codes(request: ResearcherRequest) -> HttpResponse:
    def renew() -> HttpResponse:
        return _recovery_codes(request, two_factor.new_recovery_codes(request.user))

    return _with_both_factors(request, "Replace your recovery codes", renew)


def _with_both_factors(request: ResearcherRequest, action: str, act: Callable[[], HttpResponse]) -> HttpResponse:
    if not two_factor.is_on(request.user):
        return redirect("account")
    form = ConfirmedCodeForm(request)
    if form.is_valid():
        try:
            two_factor.check_code(request.user, form.cleaned_data["code"])
            return act()
        except InputError as error:
            form.add_error("code", str(error))
    return render(request, "accounts/change.html", {"form": form, "action": action})


def _recovery_codes(request: ResearcherRequest, codes: list[str]) -> HttpResponse:
    return render(request, "accounts/recovery_codes.html", {"codes": codes})


def _done(request: ResearcherRequest, message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect("account")
