import csv
import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from elicitation.models import Answer, Subject
from studies import services
from studies.builtin import credit_rating_protocol
from tests.api.answering import take_part, values_for
from tests.api.calling import Caller
from tests.subjects import Visitor, best_companies_first, make_study, run_jobs, soup


def enrol(api, study):
    return Caller(api("POST", f"studies/{study.pk}/automated-subjects", status=201)["key"])


def test_a_program_that_knows_the_gold_order_is_scored_as_reliable_and_apart_from_people(api, study):
    def answer(step):
        if step["kind"] != "ranking":
            return values_for(step)
        ordered = sorted(step["fields"], key=lambda field: best_companies_first(field["label"]))
        return {field["name"]: rank for rank, field in enumerate(ordered, 1)}

    met = take_part(enrol(api, study), answer)
    run_jobs()

    assert [step["step"] for step in met] == list(range(met[0]["steps"] + 1))
    [cohort] = api.listed(f"studies/{study.pk}/cohorts")
    assert (cohort["kind"], cohort["stages"]["Finished"]) == ("automated", 1)
    [subject] = api.listed(f"studies/{study.pk}/cohorts/automated/subjects")
    assert subject["name"] == "automated-1"
    assert subject["score"]["measures"]["reliability"] == pytest.approx(1)


def test_a_mark_means_what_its_ends_say(api, study):
    """It marks 80 towards repayment, whichever side that is on."""
    repaid, sides = "repa", set()

    def answer(step):
        ends = step["fields"][0]["ends"] if step["kind"] == "scale" else {"left": "", "right": ""}
        if "default" not in (ends["left"] + ends["right"]).lower():
            return values_for(step)
        sides.add(is_right := repaid in ends["right"].lower())
        return {"position": 80 if is_right else 20}

    for _ in range(4):
        take_part(enrol(api, study), answer)

    rows = csv.DictReader(io.StringIO(api.file(f"studies/{study.pk}/cohorts/automated/tables/answers.csv").decode()))
    assert {round(float(row["value"]), 9) for row in rows if row["task"] == "cf"} == {0.6}
    assert sides == {True, False}


def test_every_kind_of_step_says_only_what_its_page_says_and_asks_for_the_same_fields(api, owner, client):
    background = [{"name": "year", "prompt": "Year?", "choices": ["First", "Later"]}, {"name": "job", "prompt": "Job?"}]
    attributes = credit_rating_protocol().model_dump()["attributes"]
    attributes[0]["levels"] += ({"name": "mutual", "label": "Mutual", "phrase": "is a mutual"},)
    study = make_study(
        owner,
        attributes=attributes,
        waves=[{"size": 66, "hand_in": True}],
        attention_check=True,
        background=background,
        story="A plain story.",
        consent="A plain consent.",
    )
    subject = enrol(api, study)

    def answer(step):
        page = soup(client.get(f"/s/{subject.secret}/"))
        shown = "".join(page.get_text().replace(",", "").split())
        for words in [*step["text"], *step["records"], *(field["label"] for field in step["fields"])]:
            assert "".join(words.replace(",", "").split()) in shown
        asked = [
            each["name"] for each in page.select("#step :is(input, select, textarea):not([type=hidden], [type=file])")
        ]
        assert [field["name"] for field in step["fields"]] == asked
        return values_for(step) | ({"background_0": 0} if step["kind"] == "background" else {})

    met = take_part(subject, answer)

    assert {step["kind"] for step in met} == {
        "consent",
        "training",
        "ranking",
        "scale",
        "shares",
        "background",
        "finished",
    }
    assert Subject.objects.get().answers.get(key="background").data == {"answers": [0, "Some words"]}


def test_neither_the_order_nor_the_names_of_the_profiles_follow_the_gold_ranking(api, study):
    rankings = [next(step for step in take_part(enrol(api, study)) if step["kind"] == "ranking") for _ in range(4)]

    orders = {tuple(best_companies_first(field["label"]) for field in step["fields"]) for step in rankings}
    assert len(orders) > 2
    assert {tuple(field["name"] for field in step["fields"]) for step in rankings} == {
        tuple(f"rank_{n}" for n in range(8))
    }


def test_the_first_answer_stands_and_a_repeat_is_harmless(api, study):
    subject = enrol(api, study)
    while (step := subject.get("step"))["kind"] != "scale":
        subject("POST", "step", {"step": step["step"], "values": values_for(step)})

    def send(position, status, ahead=0):
        return subject("POST", "step", {"step": step["step"] + ahead, "values": {"position": position}}, status)

    send(101, 400)
    send(50, 400, ahead=1)
    assert send(40, 200) == send(40, 200)
    assert send(41, 409)["code"] == "conflict"
    assert Subject.objects.get().answers.order_by("step").last().data["position"] == 40


def test_a_program_waits_as_people_do(api, owner):
    study = make_study(owner, waves=[{"size": 33}, {"size": 33, "opens": {"on": "2199-01-01T09:00"}}])
    subject = enrol(api, study)

    waiting = take_part(subject)[-1]
    assert (waiting["kind"], waiting["opens_at"], waiting["records"]) == ("waiting", "2199-01-01T09:00:00Z", [])
    subject("POST", "step", {"step": waiting["step"]}, 409)

    services.set_state(study, "paused")
    assert subject.get("step")["kind"] == "unavailable"
    api("POST", f"studies/{study.pk}/automated-subjects", status=409)


def test_only_a_living_automated_subjects_key_opens_the_steps(api, study):
    person, program = Visitor(study.join_url).go_to("[data-ranking]").subject, enrol(api, study)

    Caller(person.token)("GET", "step", status=401)
    api("GET", "step", status=401)
    program("GET", "studies", status=401)
    api("DELETE", f"studies/{study.pk}/cohorts/automated/subjects/1")
    program("GET", "step", status=401)


def test_a_hand_in_carries_a_file_and_no_other_step_takes_one(api, owner):
    study = make_study(owner, waves=[{"size": 66, "hand_in": True}])
    subject, content = enrol(api, study), bytes(range(256))

    def send(step, values, content=content):
        form = {"step": step, "values": values, "file": SimpleUploadedFile("rules.bin", content)}
        return subject.client.post("/api/v1/step", form)

    assert send(0, '{"consent": "yes"}').json()["message"] == "That step takes no file."
    step = subject("POST", "step", {"step": 0, "values": {"consent": "yes"}})
    values = json.dumps({"rules": "Règle", "justification": "Why"})
    assert "10 MB" in send(1, values, bytes(step["most_file_bytes"] + 1)).json()["message"]
    assert "line 1" in send(1, "{rules").json()["message"]
    assert [send(1, values).status_code, send(1, values).status_code, send(1, values, b"x").status_code] == [
        200,
        200,
        409,
    ]

    [hand_in] = api.listed(f"studies/{study.pk}/hand-ins")
    assert (hand_in["rules"], hand_in["cohort"]) == ("Règle", "automated")
    assert api.file(f"studies/{study.pk}/hand-ins/{hand_in['id']}/file") == content


def test_the_records_are_those_met_so_far_and_close_with_training(api, owner, client):
    subject = enrol(api, make_study(owner, waves=[{"size": 20}, {"size": 46}]))
    met = []

    while (step := subject.get("step"))["kind"] != "scale":
        reply = subject.send("GET", "step/records.json")
        met.append((step["record_forms"], len(reply.json()["rows"]) if reply.status_code == 200 else reply.status_code))
        if step["record_forms"]:
            assert subject.file("step/records.csv") == client.get(f"/s/{subject.secret}/records.csv").content
        subject("POST", "step", {"step": step["step"], "values": values_for(step)})

    assert met == [([], 409), (["json", "csv", "xlsx"], 20), (["json", "csv", "xlsx"], 66), ([], 409)]


@pytest.mark.parametrize(("withheld", "offered"), [("workbench", ["csv", "xlsx"]), ("download", ["json"])])
def test_the_records_come_only_in_the_forms_that_the_protocol_allows(api, owner, withheld, offered):
    subject = enrol(api, make_study(owner, **{withheld: False}))

    step = subject("POST", "step", {"step": 0, "values": {"consent": "yes"}})

    served = [
        form
        for form in ("json", "csv", "xlsx", "html")
        if subject.send("GET", f"step/records.{form}").status_code != 404
    ]
    assert step["record_forms"] == served == offered


def test_the_gold_ranking_is_told_only_when_the_closing_page_tells_it(api, study):
    subject = enrol(api, study)
    *earlier, last = take_part(subject)
    run_jobs()

    assert {step["completion_code"] for step in earlier} == {None}
    assert last["completion_code"] == api.get(f"studies/{study.pk}/cohorts/automated/subjects/1")["completion_code"]
    assert len(last["completion_code"]) == 8
    assert subject.get("step")["feedback"] is None
    services.set_state(study, "closed")
    rows = subject.get("step")["feedback"]["rows"]
    assert [row["ranks"][0] for row in rows] == list(range(1, 9))
    assert rows == sorted(rows, key=lambda row: best_companies_first(row["labels"]))


def test_withdrawal_must_be_confirmed_and_erases_only_that_subject(api, study):
    leaving, staying = enrol(api, study), enrol(api, study)
    take_part(leaving)

    leaving("POST", "step/withdrawal", {}, 400)
    leaving("POST", "step/withdrawal", {"erase": "yes"}, 204)

    leaving("GET", "step", status=401)
    assert Subject.objects.get().token == staying.secret
    assert not Answer.objects.exists()
