"""A second factor for signing in: an authenticator app, or one of its recovery codes."""

from base64 import b32encode

from django.contrib.auth.models import User
from django.db import transaction
from django_otp import verify_token
from django_otp.plugins.otp_static.models import StaticDevice, StaticToken
from django_otp.plugins.otp_totp.models import TOTPDevice

from beliefcore.errors import InputError
from studies.accounts import change_password
from studies.models import readable_code

RECOVERY_CODES = 10


def is_on(user: User) -> bool:
    return TOTPDevice.objects.filter(user=user, confirmed=True).exists()


def recovery_codes_left(user: User) -> int:
    return StaticToken.objects.filter(device__user=user).count()


@transaction.atomic
def unconfirmed_app(user: User) -> TOTPDevice:
    """It counts for nothing until `turn_on` has seen one of its codes."""
    User.objects.select_for_update().get(pk=user.pk)
    return TOTPDevice.objects.get_or_create(user=user, confirmed=False, defaults={"name": "app"})[0]


def forget_unconfirmed_app(user: User) -> None:
    """Whoever had the old password may have read its key."""
    TOTPDevice.objects.filter(user=user, confirmed=False).delete()


def key_of(app: TOTPDevice) -> str:
    return b32encode(app.bin_key).decode()


def turn_on(user: User, code: str, password: str) -> list[str]:
    """Return the recovery codes. Hashing the password afresh ends the sessions that were opened with it alone."""
    app = unconfirmed_app(user)
    _verify(user, app, _tidied(code))
    with transaction.atomic():
        TOTPDevice.objects.filter(pk=app.pk).update(confirmed=True)
        change_password(user, password)
        return new_recovery_codes(user)


@transaction.atomic
def turn_off(user: User) -> None:
    TOTPDevice.objects.filter(user=user).delete()
    StaticDevice.objects.filter(user=user).delete()


@transaction.atomic
def new_recovery_codes(user: User) -> list[str]:
    StaticDevice.objects.filter(user=user).delete()
    device = StaticDevice.objects.create(user=user, name="recovery codes")
    codes = [readable_code() for _ in range(RECOVERY_CODES)]
    StaticToken.objects.bulk_create(StaticToken(device=device, token=code) for code in codes)
    return [f"{code[:5]}-{code[5:]}" for code in codes]


def check_code(user: User, code: str) -> None:
    """Each code works once, and each wrong one doubles the wait before the next is looked at."""
    code = _tidied(code)
    kind = TOTPDevice if len(code) <= 6 else StaticDevice
    _verify(user, kind.objects.filter(user=user, confirmed=True).first(), code)


def _tidied(code: str) -> str:
    return "".join(filter(str.isalnum, code)).lower()


def _verify(user: User, device: TOTPDevice | StaticDevice | None, code: str) -> None:
    if device and not (allowed := device.verify_is_allowed())[0]:
        raise InputError(f"After a wrong code there is a wait. Try again at {allowed[1]['locked_until']:%H:%M:%S} UTC.")
    if not device or not verify_token(user, device.persistent_id, code):
        raise InputError("That code is wrong, or has been used. Check your phone’s clock, and try its next code.")
