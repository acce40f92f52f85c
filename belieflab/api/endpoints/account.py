"""A researcher's own account. A token lies in scripts and never expires, so by itself it changes none of this."""

from typing import Any

from django.conf import settings
from django.contrib.auth.password_validation import validate_password
from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import exceptions, serializers

from beliefcore.errors import InputError
from belieflab.api import tokens
from belieflab.api.base import Endpoint, operation
from belieflab.api.models import LONGEST_NAME, Token
from belieflab.api.shapes import Computed, Input, Output, Stored, texts
from studies import accounts, mail, two_factor


class Account(Output):
    username = serializers.CharField()
    email = serializers.CharField(help_text="Used only to reset your password.")
    has_two_factor = Computed(serializers.BooleanField(), two_factor.is_on)
    recovery_codes_left = Computed(serializers.IntegerField(), two_factor.recovery_codes_left)
    can_mail = Computed(serializers.BooleanField(), lambda _: mail.can_send(), help_text="The server can send mail.")


class Proof(Input):
    current_password = serializers.CharField(trim_whitespace=False)
    code = serializers.CharField(
        default="", allow_blank=True, max_length=30, help_text="With two-factor sign-in: the app's, or a recovery code."
    )


class NewEmail(Proof):
    email = serializers.EmailField(allow_blank=True, max_length=254)


class NewPassword(Proof):
    new_password = serializers.CharField(trim_whitespace=False, validators=[validate_password])


class NewToken(Proof):
    name = serializers.CharField(max_length=LONGEST_NAME, help_text="What it is for.")


class TokenSerializer(Stored):
    class Meta:
        model = Token
        fields = read_only_fields = ["id", "name", "ending", "created_at", "last_used_on"]


class Secret(Output):
    id = serializers.IntegerField(help_text="To revoke it by.")
    token = serializers.CharField(help_text="It cannot be read again.")


class App(Output):
    key = Computed(serializers.CharField(), two_factor.key_of, help_text="To type into an authenticator app.")
    url = serializers.CharField(source="config_url", help_text="The same, to show as a QR code.")


class RecoveryCodes(Output):
    recovery_codes = texts(help_text="Each works once. They cannot be read again.")


class AccountEndpoint(Endpoint):
    def require(self, current_password: str, code: str) -> None:
        """All that signing in takes. The password comes first, so that a token alone cannot use up tries at a code."""
        # Given Django's own request, the lock would answer with its page.
        if not accounts.is_password(self.request, self.user, current_password):
            if getattr(self.request, "axes_locked_out", False):
                raise exceptions.Throttled(settings.AXES_COOLOFF_TIME * 3600, "Too many wrong passwords.")
            raise serializers.ValidationError({"current_password": accounts.WRONG_PASSWORD})
        if two_factor.is_on(self.user):
            if not code:
                raise serializers.ValidationError({"code": "Two-factor sign-in is on, so this takes a code too."})
            two_factor.check_code(self.user, code)

    def require_two_factor(self, *, is_on: bool) -> None:
        if two_factor.is_on(self.user) != is_on:
            raise InputError(f"Two-factor sign-in is {'off' if is_on else 'already on'}.")


class OwnAccount(AccountEndpoint):
    @operation("Read your account", gives=Account)
    def get(self) -> Any:
        return self.user


class Email(AccountEndpoint):
    @operation("Change your email address", takes=NewEmail, gives=Account)
    def put(self, email: str, **proof: str) -> Any:
        self.require(**proof)
        accounts.change_email(self.user, email)
        return self.user


class Password(AccountEndpoint):
    @operation("Change your password", takes=NewPassword, status=204)
    def put(self, new_password: str, **proof: str) -> None:
        """It signs out every browser and revokes every token, this one too."""
        self.require(**proof)
        accounts.change_password(self.user, new_password)


class Tokens(AccountEndpoint):
    @operation("List your tokens", lists=TokenSerializer)
    def get(self) -> Any:
        return tokens.tokens_of(self.user)

    @operation("Make a token", takes=NewToken, gives=Secret, status=201)
    def post(self, name: str, **proof: str) -> Any:
        self.require(**proof)
        secret = tokens.issue(self.user, name)
        return {"id": tokens.id_of(secret), "token": secret}


class OneToken(AccountEndpoint):
    @operation("Revoke a token", status=204)
    def delete(self) -> None:
        get_object_or_404(tokens.tokens_of(self.user), pk=self.kwargs["token_id"]).delete()


class TwoFactorApp(AccountEndpoint):
    @operation("Get a key for an authenticator app", takes=Proof, gives=App)
    def post(self, **proof: str) -> Any:
        """It counts for nothing until two-factor sign-in is turned on with one of its codes."""
        self.require_two_factor(is_on=False)
        self.require(**proof)
        return two_factor.unconfirmed_app(self.user)


class TwoFactorOn(AccountEndpoint):
    @operation("Turn on two-factor sign-in", takes=Proof, gives=RecoveryCodes)
    def post(self, current_password: str, code: str) -> Any:
        """The code is the app's. It signs out every browser and revokes every token, this one too."""
        self.require_two_factor(is_on=False)
        self.require(current_password, code)
        return {"recovery_codes": two_factor.turn_on(self.user, code, current_password)}


class TwoFactorOff(AccountEndpoint):
    @operation("Turn off two-factor sign-in", takes=Proof, status=204)
    def post(self, **proof: str) -> None:
        self.require_two_factor(is_on=True)
        self.require(**proof)
        two_factor.turn_off(self.user)


class NewRecoveryCodes(AccountEndpoint):
    @operation("Replace your recovery codes", takes=Proof, gives=RecoveryCodes)
    def post(self, **proof: str) -> Any:
        self.require_two_factor(is_on=True)
        self.require(**proof)
        return {"recovery_codes": two_factor.new_recovery_codes(self.user)}


urlpatterns = [
    path("account", OwnAccount.as_view()),
    path("account/email", Email.as_view()),
    path("account/password", Password.as_view()),
    path("account/tokens", Tokens.as_view()),
    path("account/tokens/<int:token_id>", OneToken.as_view()),
    path("account/two-factor/app", TwoFactorApp.as_view()),
    path("account/two-factor/on", TwoFactorOn.as_view()),
    path("account/two-factor/off", TwoFactorOff.as_view()),
    path("account/two-factor/recovery-codes", NewRecoveryCodes.as_view()),
]
