from typing import Any

from django import forms
from django.contrib.auth.forms import SetPasswordForm, UserCreationForm
from django.contrib.auth.models import User

from studies import accounts
from studies.access import ResearcherRequest

PASSWORD_HINT = "At least 10 characters."


class AccountForm(UserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["username", "email"]
        labels = {"email": "Email address (optional)"}
        help_texts = {"username": "", "email": "Used only to reset your password."}

    def __init__(self, data: dict[str, str] | None) -> None:
        super().__init__(data)
        self.fields["password1"].help_text = PASSWORD_HINT
        self.fields["password2"].help_text = ""


class CodeForm(forms.Form):
    code = forms.CharField(
        max_length=30,
        help_text="Six digits from your authenticator app, or a recovery code.",
        widget=forms.TextInput({"autocomplete": "one-time-code", "autocapitalize": "none", "spellcheck": "false"}),
    )


class NewPasswordForm(SetPasswordForm):  # type: ignore[type-arg]
    def __init__(self, user: User, *arguments: Any, **options: Any) -> None:
        super().__init__(user, *arguments, **options)
        self.fields["new_password1"].help_text = PASSWORD_HINT
        self.fields["new_password2"].help_text = ""


class ResetRequestForm(forms.Form):
    email = forms.EmailField(label="Email address", max_length=254, widget=forms.EmailInput({"autocomplete": "email"}))


class ConfirmedForm(forms.Form):
    """A change to the account, which someone who only found the browser open cannot make."""

    current_password = forms.CharField(strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"}))

    def __init__(self, request: ResearcherRequest, **options: Any) -> None:
        self.request = request
        super().__init__(data=request.POST if request.method == "POST" else None, **options)

    def clean_current_password(self) -> str:
        password = self.cleaned_data["current_password"]
        if not accounts.is_password(self.request, self.request.user, password):
            raise forms.ValidationError(accounts.WRONG_PASSWORD)
        return password


class EmailForm(ConfirmedForm):
    email = forms.EmailField(
        label="Email address", max_length=254, required=False, help_text="Used only to reset your password."
    )
    field_order = ["email"]


class PasswordForm(ConfirmedForm, NewPasswordForm):
    field_order = ["current_password"]

    def __init__(self, request: ResearcherRequest) -> None:
        super().__init__(request, user=request.user)


class ConfirmedCodeForm(ConfirmedForm, CodeForm):
    pass
