import pytest
import time_machine
from axes.models import AccessAttempt
from django.test import Client

from studies import team, two_factor
from studies.models import Role
from tests.accounts.people import PASSWORD, code_for, is_signed_in, sign_in
from tests.api.calling import Caller

NEW_PASSWORD = "another long phrase"
PROOF = {"current_password": PASSWORD}
CHANGES = [
    ("PUT", "account/email", {"email": "thief@example.org"}),
    ("PUT", "account/password", {"new_password": NEW_PASSWORD}),
    ("POST", "account/tokens", {"name": "Another"}),
]
WITHOUT_TWO_FACTOR = [("POST", "account/two-factor/app", {}), ("POST", "account/two-factor/on", {"code": "123456"})]
WITH_TWO_FACTOR = [("POST", "account/two-factor/off", {}), ("POST", "account/two-factor/recovery-codes", {})]


def turn_on(api):
    key = api("POST", "account/two-factor/app", PROOF)["key"]
    return key, api("POST", "account/two-factor/on", PROOF | {"code": code_for(key)})["recovery_codes"]


def all_of(api):
    return api.get("account"), api.listed("account/tokens")


def test_the_address_and_the_password_change(api, researcher, client):
    changed = api("PUT", "account/email", PROOF | {"email": "me@example.org"})
    assert (changed["username"], changed["email"], changed["has_two_factor"]) == ("owner", "me@example.org", False)
    assert "me@example.org" in researcher.get("/account/").text

    assert "too short" in api("PUT", "account/password", PROOF | {"new_password": "brief"}, 400)["message"]
    api("PUT", "account/password", PROOF | {"new_password": NEW_PASSWORD})

    api("GET", "account", status=401)
    assert not is_signed_in(researcher)
    sign_in(client, password=NEW_PASSWORD)
    assert is_signed_in(client)


def test_a_token_is_made_listed_without_its_secret_and_revoked(api):
    reply = api("POST", "account/tokens", PROOF | {"name": "R"}, 201)
    made = Caller(reply["token"])

    newest, _ = made.listed("account/tokens")
    assert (newest["id"], newest["name"], newest["ending"]) == (reply["id"], "R", made.secret[-4:])
    assert set(newest) == {"id", "name", "ending", "created_at", "last_used_on"}
    api("DELETE", f"account/tokens/{newest['id']}")
    made("GET", "account", status=401)


def test_a_token_alone_changes_nothing_of_the_account(api):
    before = all_of(api)

    for method, address, body in CHANGES + WITHOUT_TWO_FACTOR:
        for proof in ({}, {"current_password": "a wrong guess"}):
            assert list(api(method, address, body | proof, 400)["fields"]) == ["current_password"]

    assert all_of(api) == before


def test_with_two_factor_on_every_change_takes_both_factors(api, owner):
    _, codes = turn_on(api)
    api("GET", "account", status=401)
    api = Caller.of(owner)
    before = all_of(api)

    for method, address, body in CHANGES + WITH_TWO_FACTOR:
        assert list(api(method, address, body | PROOF, 400)["fields"]) == ["code"]
        assert "wrong" in api(method, address, body | PROOF | {"code": "000000"}, 400)["message"]
        api(method, address, body | {"current_password": "a wrong guess", "code": codes[0]}, 400)
    for method, address, body in WITHOUT_TWO_FACTOR:
        assert "already on" in api(method, address, body | PROOF, 400)["message"]

    assert all_of(api) == before
    assert (before[0]["has_two_factor"], before[0]["recovery_codes_left"]) == (True, 10)


def test_recovery_codes_are_replaced_and_two_factor_is_turned_off(api, owner):
    with time_machine.travel("2030-01-01", tick=False) as clock:
        key, old = turn_on(api)
        api = Caller.of(owner)
        clock.shift(30)
        new = api("POST", "account/two-factor/recovery-codes", PROOF | {"code": code_for(key)})["recovery_codes"]
        api("POST", "account/two-factor/off", PROOF | {"code": old[0]}, 400)
        clock.shift(30)
        api("POST", "account/two-factor/off", PROOF | {"code": new[0]})

    assert not two_factor.is_on(owner)


def test_a_key_read_with_an_old_password_is_never_offered_again(api, owner):
    seen = api("POST", "account/two-factor/app", PROOF)["key"]
    assert api("POST", "account/two-factor/app", PROOF)["key"] == seen

    api("PUT", "account/password", PROOF | {"new_password": NEW_PASSWORD})

    assert Caller.of(owner)("POST", "account/two-factor/app", {"current_password": NEW_PASSWORD})["key"] != seen


@pytest.mark.parametrize("on_the_page", [0, 5])
def test_wrong_passwords_count_towards_the_one_lock_and_are_not_stored(api, client, on_the_page):
    for _ in range(on_the_page):
        sign_in(client, password="a wrong guess")
    guess = {"current_password": "a wrong guess", "new_password": NEW_PASSWORD}
    as_a_form = api.client.post("/api/v1/account/tokens", {"name": "R", "current_password": "a wrong guess"})
    statuses = [api.send("PUT", "account/password", guess).status_code for _ in range(9 - on_the_page)]

    assert [as_a_form.status_code, *statuses] == [400] * (9 - on_the_page) + [429]
    locked = api.send("POST", "account/tokens", PROOF | {"name": "R"})
    assert (locked.json()["code"], locked["Retry-After"]) == ("throttled", "900")
    assert sign_in(Client()).status_code == 429
    stored = repr(list(AccessAttempt.objects.values()))
    assert "wrong guess" not in stored
    assert NEW_PASSWORD not in stored


def test_an_invitation_is_accepted_once(study, django_user_model):
    first, second = (Caller.of(django_user_model.objects.create_user(name)) for name in ("first", "second"))
    link = {"url": team.invite(study, Role.EDITOR).url}

    joined = first("POST", "memberships", link)

    assert (joined["id"], joined["role"]) == (study.pk, "editor")
    last = first.listed(f"studies/{study.pk}/audit")[-1]
    assert (last["actor"], last["detail"]) == ("first", "Accepted an invitation: Editor")
    assert "was used" in second("POST", "memberships", link, 400)["message"]
    assert second.listed("studies") == []
