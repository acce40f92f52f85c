import threading
from collections import Counter
from contextlib import suppress
from functools import partial

import pytest
from django.db import connection
from django.test import Client

from beliefcore.errors import InputError
from elicitation import enrolment
from elicitation.models import Answer, Cohort, Subject
from studies import services
from studies.models import secret_token
from studies.selectors import design_of
from tests.subjects import Visitor, make_study, text_of


def stored():
    return list(Subject.objects.values()), list(Answer.objects.values()), list(Cohort.objects.values())


@pytest.mark.parametrize("position", ["", "-1", "101", "50.5", "abc", "1e1", "٥", "9" * 5000, "NaN"])
def test_a_position_off_the_scale_is_refused_and_changes_nothing(study, position):
    visitor = Visitor(study.join_url).go_to("[data-scale]")
    before = stored()
    assert visitor.answer(position=position).status_code == 400
    assert ("off the scale" if position else "Place your X on the line") in visitor.page.select_one("[role=alert]").text
    assert stored() == before


@pytest.mark.parametrize("rank", ["", "0", "9", "first"])
def test_an_incomplete_ranking_is_refused_and_stays_in_the_form(study, rank):
    visitor = Visitor(study.join_url).go_to("[data-ranking]")
    before = stored()
    assert visitor.answer(rank_0=rank, rank_1=5).status_code == 400
    assert "Give every one of the companies a place" in visitor.text
    assert visitor.page.select_one("#rank_1")["value"] == "5"
    assert stored() == before


@pytest.mark.parametrize("step", ["", "6", "18", "99", "-1", "sb:0:0:0"])
def test_a_forged_step_is_refused(study, step):
    visitor = Visitor(study.join_url).go_to("[data-scale]")
    before = stored()
    assert visitor.answer(step=step).status_code == 400
    assert "did not belong to this page" in visitor.text
    assert stored() == before


def test_no_step_follows_the_last(study):
    visitor = Visitor(study.join_url).finish()
    before = stored()
    assert visitor.post({"step": 19, "position": 5}).status_code == 400
    assert stored() == before


def test_the_first_answer_to_a_step_stands(study):
    visitor = Visitor(study.join_url).go_to("[data-scale]")
    first = visitor.fields() | {"position": 30}
    visitor.post(first)
    before = stored()

    assert visitor.post(first).status_code == 200
    assert not visitor.page.select("[role=alert]")
    assert visitor.post(first | {"position": 70}).status_code == 409
    assert "Your first answer stands" in visitor.text
    assert stored() == before


def test_nobody_joins_without_consent(study):
    visitor = Visitor(study.join_url)
    assert visitor.answer(consent="").status_code == 400
    assert "Tick the box" in visitor.text
    assert stored() == ([], [], [])


def test_sending_the_consent_form_twice_makes_one_subject(study, client):
    fields = Visitor(study.join_url).fields()
    first, second = (client.post(study.join_url, fields) for _ in range(2))
    assert first.url == second.url == Subject.objects.get().get_absolute_url()


def test_get_and_head_change_nothing(study, client):
    visitor = Visitor(study.join_url).go_to("[data-scale]")
    before = stored()
    for url in (study.join_url, visitor.url, visitor.url + "withdraw/"):
        for send in (client.get, client.head):
            assert send(url, visitor.fields() | {"consent": "yes", "erase": "yes"}).status_code == 200
    assert stored() == before


@pytest.mark.parametrize(
    "url", ["/join/nosuchcode/", f"/s/{'0' * 32}/", "/s/1-abc/", f"/s/{'9' * 40}-a/", "/s/x/withdraw/"]
)
def test_an_unknown_link_says_so(study, client, url):
    Visitor(study.join_url).answer()
    for response in (client.get(url), client.post(url, {"step": 0, "erase": "yes"})):
        assert response.status_code == 404
        assert "This link does not open a study" in text_of(response)


@pytest.mark.parametrize(("state", "notice"), [("paused", "is paused"), ("closed", "has closed")])
def test_a_study_that_is_not_open_takes_nothing_until_it_reopens(study, state, notice):
    under_way, newcomer = Visitor(study.join_url).go_to("[data-scale]"), Visitor(study.join_url)
    services.set_state(study, state)
    before = stored()
    for visitor in (under_way, newcomer):
        assert visitor.answer().status_code == 409
        assert notice in visitor.text
    assert stored() == before

    services.set_state(study, "open")
    under_way.reload()
    assert under_way.finish().subject.has_finished


def test_coming_back_to_the_join_link_offers_an_unfinished_subjects_place_but_not_a_finished_ones(study):
    visitor = Visitor(study.join_url).go_to("[data-scale]")
    assert Visitor(study.join_url, visitor.client).page.select(f"a[href='{visitor.url}']")
    visitor.finish()
    assert visitor.url not in Visitor(study.join_url, visitor.client).response.text


def at_once(actions):
    start, results = threading.Barrier(len(actions)), []

    def run(action):
        start.wait()
        try:
            results.append(action())
        finally:
            connection.close()

    threads = [threading.Thread(target=run, args=[action]) for action in actions]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    return results


@pytest.mark.django_db(transaction=True)
def test_of_racing_tabs_exactly_one_is_acknowledged_and_its_answer_is_stored(study):
    url = Visitor(study.join_url).go_to("[data-scale]").url
    for step in range(5, 10):
        tabs = {position: Visitor(url) for position in range(6)}
        results = at_once(
            [lambda at=at, tab=tab: (tab.answer(position=at).status_code, at) for at, tab in tabs.items()]
        )
        assert sorted(status for status, _ in results) == [200, 409, 409, 409, 409, 409]
        assert Answer.objects.get(step=step).data["position"] == min(results)[1]
        assert Subject.objects.get().step == step + 1


@pytest.mark.django_db(transaction=True)
def test_a_class_that_starts_together_is_numbered_capped_and_balanced(study):
    study.cap = 10
    study.save()
    visitors = [Visitor(study.join_url) for _ in range(14)]
    assert Counter(response.status_code for response in at_once([each.answer for each in visitors])) == {
        200: 10,
        409: 4,
    }
    admitted = [each.go_to("[data-ranking]") for each in visitors if "is full" not in each.text]
    at_once([each.answer for each in admitted])
    assert sorted(Subject.objects.values_list("number", flat=True)) == list(range(1, 11))
    assert Counter(Subject.objects.values_list("block_order", flat=True)) == {"sb-cf": 5, "cf-sb": 5}


@pytest.mark.django_db(transaction=True)
def test_one_outside_id_sent_from_many_tabs_at_once_makes_one_subject(study):
    study.recruiter = "prolific"
    study.save()
    tabs = [Visitor(f"{study.join_url}?PROLIFIC_PID=5f3c9a") for _ in range(6)]
    assert sorted(response.status_code for response in at_once([tab.answer for tab in tabs])) == [200] + [409] * 5
    assert sum(design_of(study).words["id_used"] in tab.text for tab in tabs) == 5
    assert [(each.number, each.token) for each in Subject.objects.all()] == [(1, study.contacts.get().token)]


@pytest.mark.django_db(transaction=True)
def test_repeated_and_refused_joins_leave_no_gap_in_the_numbers(study):
    visitors = [Visitor(study.join_url) for _ in range(3)]
    forms = [
        {"step": 0, "consent": "yes", "ticket": each.page.select_one("[name=ticket]")["value"]} for each in visitors
    ]
    sendings = [*forms, *forms, {"step": 0, "ticket": "x" * len(forms[0]["ticket"])}]
    replies = at_once([lambda form=form: Client().post(study.join_url, form) for form in sendings])
    assert sorted(reply.status_code for reply in replies) == [303] * 6 + [400]
    assert sorted(Subject.objects.values_list("number", flat=True)) == [1, 2, 3]
    assert Cohort.objects.get().last_number == Answer.objects.count() == 3


@pytest.mark.django_db(transaction=True)
def test_someone_who_consents_as_they_are_taken_off_the_roster_is_either_in_or_out(owner):
    study = make_study(owner, waves=[{"size": 66, "opens": {"on": "2099-01-01T09:00"}}])

    def remove(contact):
        with suppress(InputError):
            enrolment.remove_from_roster(contact)

    for number in range(20):
        contact = study.contacts.create(token=(token := secret_token()), email=f"person{number}@example.org")
        visitor = Visitor(contact.personal_url)
        assert len(at_once([visitor.answer, partial(remove, contact)])) == 2
        is_in = study.contacts.filter(token=token).exists()
        assert Subject.objects.filter(token=token).exists() == is_in
        assert visitor.response.status_code == (200 if is_in else 404)
