"""A refusal says what to send instead."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from studies import team
from studies.models import Role
from tests.api.answering import values_for
from tests.api.calling import Caller
from tests.api.test_steps import enrol
from tests.subjects import make_study

pytestmark = pytest.mark.database_independent

ABSENT = {
    "cohorts/people": "“people” has no subjects yet. The study has these: automated",
    "cohorts/people/subjects": "no subjects yet",
    "cohorts/people/tables/answers.csv": "no subjects yet",
    "cohorts/people/exports/report/file": "no subjects yet",
    "cohorts/persons": "people, simulated",
    "cohorts/automated/subjects/2": "no subject 2",
    "cohorts/automated/subjects/1/rankings.svg": "automated-1 has no scored rankings",
    "cohorts/automated/tables/answer.csv": "answers, ",
    "cohorts/automated/figures/any.svg": "none yet",
    "cohorts/automated/figures/any.gif": "svg",
    "cohorts/automated/exports/report": "Post to exports/report",
    "cohorts/automated/exports/word/file": "workbook",
    "questionnaires/9.html": "no such order of blocks. The choices are ",
    "previews/1/step/records.doc": "record_forms",
}
DELETABLE = {
    "members": "member",
    "invitations": "invitation",
    "roster": "roster entry",
    "cohorts/automated/reruns": "rerun",
}


def reach(subject, kind):
    while (step := subject.get("step"))["kind"] != kind:
        subject("POST", "step", {"step": step["step"], "values": values_for(step)})
    return step


def test_the_team_is_told_what_is_missing_and_an_outsider_nothing(api, study, django_user_model):
    outsider, address = Caller.of(django_user_model.objects.create_user("outsider")), f"studies/{study.pk}"
    assert "Nobody has joined" in api("GET", f"{address}/cohorts/people", status=404)["message"]
    enrol(api, study)
    no_study = outsider("GET", "studies/999999", status=404)
    for rest, name in DELETABLE.items():
        assert f"no {name} 999999" in api("DELETE", f"{address}/{rest}/999999", status=404)["message"]
        assert outsider("DELETE", f"{address}/{rest}/999999", status=404) == no_study

    for rest, cause in ABSENT.items():
        assert cause in api("GET", f"{address}/{rest}", status=404)["message"], rest
        assert outsider("GET", f"{address}/{rest}", status=404) == no_study


def test_a_draft_has_nothing_to_print_until_it_is_launched(api):
    draft = api("POST", "studies", {"start": "credit-rating"})["id"]

    for name in ("rulers.html", "answers-template.csv", "questionnaires/9.html"):
        assert "Launch the study first" in api("GET", f"studies/{draft}/{name}", status=404)["message"]


def test_a_bad_choice_lists_the_choices(api, study):
    assert "“credit-rating”" in api("POST", "studies", {"start": "credit"}, 400)["fields"]["start"]
    refused = api("POST", f"studies/{study.pk}/invitations", {"role": "Editor"}, 400)
    assert refused["fields"] == {"role": "Send one of these: “editor”, “viewer”."}
    assert "“yes”" in enrol(api, study)("POST", "step/withdrawal", {"erase": True}, 400)["fields"]["erase"]


def test_a_refused_answer_names_its_field_and_range(api, study):
    subject = enrol(api, study)
    assert "“yes”" in subject("POST", "step", {"step": 0}, 400)["fields"]["values.consent"]
    step = reach(subject, "ranking")
    answer = {"step": step["step"], "values": values_for(step) | {"rank_3": 150}}
    fault = {"values.rank_3": "Send a whole number from 1 to 8."}

    assert subject("POST", "step", answer, 400)["fields"] == fault
    assert api("POST", f"studies/{study.pk}/previews/1/step", answer, 400)["fields"] == fault


def test_a_wrong_step_is_told_the_right_one(api, study):
    subject = enrol(api, study)
    number = reach(subject, "scale")["step"]
    expected = f"The step to answer is {number}."

    assert subject("POST", "step", {"step": number + 1}, 400)["fields"] == {"step": expected}
    assert expected in subject("POST", "step", {"step": number - 1}, 409)["message"]
    last = reach(subject, "finished")["step"]
    assert subject("POST", "step", {"step": last}, 400)["fields"] == {"step": "Every step has been answered."}


def test_a_hand_in_names_its_missing_text_and_its_limit(api, owner):
    subject = enrol(api, make_study(owner, waves=[{"size": 66, "hand_in": True}]))
    number = reach(subject, "training")["step"]
    refused = subject("POST", "step", {"step": number, "values": {"rules": "Some"}}, 400)
    assert list(refused["fields"]) == ["values.justification"]

    file, values = SimpleUploadedFile("big.txt", b"x" * 11 * 2**20), '{"rules": "a", "justification": "b"}'
    response = subject.client.post("/api/v1/step", {"step": number, "values": values, "file": file})

    assert (response.status_code, response.json()["code"]) == (400, "invalid")
    assert "10 MB" in response.json()["message"]


def test_the_wrong_kind_of_secret_is_named_as_a_cause(api, study):
    assert "may be a researcher’s token" in api("GET", "step", status=401)["message"]
    assert "may be a subject’s key" in enrol(api, study)("GET", "studies", status=401)["message"]


def test_an_invitation_that_would_give_nothing_stays_usable(api, researcher, study, django_user_model):
    link = {"url": team.invite(study, Role.EDITOR).url}

    assert api("POST", "memberships", link)["role"] == "owner"
    assert researcher.post(link["url"]).url == study.get_absolute_url()

    assert Caller.of(django_user_model.objects.create_user("new"))("POST", "memberships", link)["role"] == "editor"
    assert not study.invitations.exists()
