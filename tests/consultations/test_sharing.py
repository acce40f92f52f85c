import pytest
from django.test import Client
from django.urls import reverse

from consultations import consulting, services, urls
from consultations.models import Consultation, KnowledgeBase
from tests.consultations.pages import Tab


def test_only_its_owner_reaches_a_knowledge_base(figure_3, django_user_model):
    other, values = Client(), {"number": figure_3.pk, "version": 1, "ending": "json"}
    other.force_login(django_user_model.objects.create_superuser("other"))
    own_pages = [each for each in urls.urlpatterns if "number" in each.pattern.converters]
    assert len(own_pages) == 9
    for each in own_pages:
        url = reverse(each.name, kwargs={key: values[key] for key in each.pattern.converters})
        assert {other.get(url).status_code, other.post(url, {"sure": "yes"}).status_code} - {405} == {404}
        assert Client().get(url).url.startswith(reverse("sign-in"))
    assert Tab(reverse("knowledge-bases"), other).read("#own h2") == []


def test_an_owners_consultation_is_private_until_shared(figure_3, researcher, client):
    tab = Tab.consulting(figure_3, researcher).send(value="yes")
    reading = reverse("consultation", args=[Consultation.objects.get().reading_token])
    addresses = [tab.url, reading, tab.url + "transcript.txt", tab.url + "questions/"]
    assert {client.get(url).status_code for url in addresses} == {404}
    tab.send("[name=share]", share="yes")
    assert {client.get(url).status_code for url in addresses} == {200}
    assert Tab(tab.url).send(value="no").page.select("#finished")
    assert client.post(tab.url, {"delete": ""}).status_code == client.post(tab.url, {"share": "no"}).status_code == 400
    tab.send("[name=share]", share="no")
    assert {client.get(url).status_code for url in addresses} == {404}


@pytest.fixture
def strict(owner):
    """The owner's browser, held to the CSRF check as a real one is."""
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(owner)
    return browser


@pytest.mark.parametrize(
    ("form", "fields"),
    [
        ("[name=share]", {"share": "yes"}),
        ("[name=replace]", {"replace": ""}),
        ("[name=delete]", {"delete": ""}),
        ("#step", {"value": "yes"}),
        ("[name=cutoff]", {"cutoff": "0.5"}),
    ],
)
def test_what_the_owners_session_allows_takes_the_forms_token(figure_3, strict, form, fields):
    tab = Tab.consulting(figure_3, strict)
    before = list(Consultation.objects.values())
    assert Tab(tab.url, strict).send(form, csrfmiddlewaretoken=None, **fields).status == 403
    assert list(Consultation.objects.values()) == before
    assert tab.send(form, **fields).status == 200
    assert list(Consultation.objects.values()) != before


def test_a_visitor_needs_no_cookie_and_is_given_none(figure_3):
    services.share_knowledge_base(figure_3, True)
    visitor = Tab(reverse("ask", args=[figure_3.token]), Client(enforce_csrf_checks=True))
    assert visitor.send().send(value="yes").send("[name=cutoff]", cutoff="0").read("#answers strong") == ["Yes"]
    assert "is deleted" in visitor.send("[name=delete]", delete="").text
    assert not visitor.client.cookies


def test_a_consultations_replaced_links_stay_shut_when_it_is_shared_again(figure_3, researcher, client):
    tab = Tab.consulting(figure_3, researcher).send(value="yes").send("[name=share]", share="yes")
    leaked = tab.read("#keep .join a")
    assert client.post(tab.url, {"replace": ""}).status_code == 400
    assert [client.get(url).status_code for url in leaked] == [200, 200]
    assert "has new links" in tab.send("[name=share]", share="no").send("[name=replace]", replace="").text
    assert Tab(tab.url).status == 404
    fresh = tab.send("[name=share]", share="yes").read("#keep .join a")
    assert [client.get(url).status_code for url in leaked] == [404, 404]
    assert [Tab(url).read("#answers strong") for url in fresh] == [["Yes"], ["Yes"]]


def test_a_knowledge_bases_replaced_link_is_shut_and_its_visitors_go_on(figure_3, researcher):
    owners = Tab(reverse("consultations", args=[figure_3.pk]), researcher).send("[name=share]", share="yes")
    [leaked] = owners.read(".join a")
    visitor = Tab(leaked).send()
    [fresh] = owners.send("[name=replace]", replace="").read(".join a")
    assert Tab(leaked).status == 404
    assert Tab(fresh).send().asked == "E1"
    assert visitor.send(value="yes").asked == "E2"


def test_the_reading_link_neither_answers_nor_gives_away_the_other_link(figure_3, client):
    consultation = consulting.start(figure_3)
    consulting.share_consultation(consultation, True)
    consulting.answer(consultation, "E1", "yes")
    reading = reverse("consultation", args=[consultation.reading_token])
    for ending in ("", "?answer=E1", "questions/", "transcript.json"):
        assert consultation.token not in client.get(reading + ending).text
    assert Tab(reading).read("#answers strong") == ["Yes"]
    assert client.post(reading, {"node": "E2", "value": "no"}).status_code == 400
    assert Consultation.objects.get().answers == [["E1", 1]]


def test_a_shared_link_starts_consultations_that_close_and_reopen_with_it(car, researcher):
    link, owners = reverse("ask", args=[car.token]), Tab(reverse("consultations", args=[car.pk]), researcher)
    assert Tab(link).status == 404
    owners.send("[name=share]", share="yes")
    visitor, twice = Tab(link), Tab(link)
    assert not Consultation.objects.exists()
    twice.page = visitor.page
    assert visitor.send(user_kind="driver").url == twice.send(user_kind="driver").url
    assert Consultation.objects.get().user_kind == "driver"
    visitor.send(value="slow")
    owners.send("[name=share]", share="no")
    assert "1 answer" in owners.text
    assert Tab(visitor.url).status == 404
    owners.send("[name=share]", share="yes")
    assert Tab(visitor.url).read("#answers strong") == ["The engine turns slowly"]
    assert "is deleted" in visitor.send("[name=delete]", delete="").text
    assert not Consultation.objects.exists()


def test_a_shared_link_refuses_an_unknown_user_and_stops_at_its_limit(figure_3, researcher, monkeypatch):
    monkeypatch.setattr(consulting, "MOST_BY_VISITORS", 1)
    services.share_knowledge_base(figure_3, True)
    link = reverse("ask", args=[figure_3.token])
    assert "no kind of user" in Tab(link).send(user_kind="wizard").text
    assert Tab(link).send().asked == "E1"
    assert "reached its limit" in Tab(link).send().text
    own = consulting.start(figure_3)
    Tab(reverse("consultations", args=[figure_3.pk]), researcher).send("#held", clear="")
    assert list(Consultation.objects.all()) == [own]
    assert Tab(link).send().asked == "E1"


def test_deleting_a_knowledge_base_takes_a_tick_and_removes_its_consultations(figure_3, researcher):
    url, settings = Tab.consulting(figure_3, researcher).url, reverse("knowledge-base-settings", args=[figure_3.pk])
    assert "Nothing was deleted" in Tab(settings, researcher).send("[name=sure]").text
    Tab(settings, researcher).send("[name=sure]", sure="yes")
    assert (KnowledgeBase.objects.count(), researcher.get(url).status_code) == (0, 404)
