import csv
import io
import json
import zipfile
from importlib.resources import files

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from belieflab.api.endpoints.subjects import ScoreSerializer
from results.models import Score
from studies import team
from studies.models import Invitation
from tests.api.calling import Caller
from tests.subjects import Visitor, best_companies_first, make_study, run_jobs

CREDIT = (files("studies.builtin") / "credit-66.csv").read_bytes()


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def test_a_study_from_a_table_to_its_deletion_with_the_owner_in_the_audit_trail(api):
    study = f"studies/{api('POST', 'studies', {'start': 'blank'}, 201)['id']}"
    assert api("POST", f"{study}/cases", {"inspect": {}}, 400)["message"] == "Upload a table first."
    assert api.upload(f"{study}/cases/table", "credit.csv", CREDIT)["is_pending"]
    assert api.get(f"{study}/launch")["obstacles"] == ["The cases are still being prepared."]
    run_jobs()

    *attributes, outcome = [
        {"column": each["name"], "name": each["name"], "levels": {v["text"]: v["text"] for v in each["values"]}}
        for each in api.get(f"{study}/cases")["table"]["columns"]
    ]
    api("POST", f"{study}/cases", {"from_table": {"attributes": attributes, "outcome": outcome, "h": "repaid"}}, 202)
    run_jobs()
    cases = api.get(f"{study}/cases")["cases"]
    assert sum(row[-2] + row[-1] for row in cases["tally"]) == 66
    three = cases["shown"]["profiles"][:3]
    assert api("PUT", f"{study}/cases/profiles", {"profiles": three})["cases"]["shown"]["profiles"] == three

    assert api("POST", f"{study}/launch")["state"] == "open"
    protocol = api.get(f"{study}/protocol")["protocol"]
    api("PUT", f"{study}/protocol", {"protocol": protocol | {"title": "Reworded"}})
    assert (
        "Launching froze"
        in api("PUT", f"{study}/protocol", {"protocol": protocol | {"languages": ["sb"]}}, 400)["message"]
    )
    assert [api.get(study)[key] for key in ("title", "version", "role")] == ["Reworded", 2, "owner"]

    api("DELETE", study, status=400)
    assert api("PUT", study, {"state": "closed"})["state"] == "closed"
    trail = api.listed(f"{study}/audit")
    assert {(entry["action"], entry["actor"]) for entry in trail} >= {("created", "owner"), ("launched", "owner")}
    assert {entry["actor"] for entry in trail} == {"owner"}
    api("DELETE", study, status=204)
    assert api.listed("studies") == []


def test_a_study_file_makes_the_same_study_as_json_or_as_an_upload(api, study):
    saved = api.file(f"studies/{study.pk}/study.json")

    copies = [api("POST", "studies", {"document": json.loads(saved)}), api.upload("studies", "study.json", saved)]

    assert [api.file(f"studies/{copy['id']}/study.json") for copy in copies] == [saved, saved]


def test_results_and_files_are_those_of_the_pages(api, study, researcher):
    api("POST", f"studies/{study.pk}/simulated-subjects", {"count": 8}, 202)
    run_jobs()
    cohort, page = f"studies/{study.pk}/cohorts/simulated", f"/studies/{study.pk}/results/simulated/"
    before = api.get(cohort)
    number = next(each["number"] for each in api.listed(f"{cohort}/subjects") if each["score"]["included"])

    excluded = api("PUT", f"{cohort}/subjects/{number}/exclusion", {"reason": "Asleep"})
    api("POST", f"{cohort}/reruns", {"numbers": [99]}, 400)
    api("POST", f"{cohort}/reruns", {"numbers": [1, 2]})
    assert api("POST", f"{cohort}/exports/archive", status=202)["is_pending"]
    run_jobs()

    found = api.get(cohort)
    assert (excluded["exclusion"], excluded["score"]["included"]) == ("Asleep", False)
    assert (found["scored"], found["included"]) == (8, before["included"] - 1)
    printed = rows_of(researcher.get(f"{page}tests.csv").getvalue())
    assert [row["w_plus"] for row in found["tests"]["rows"]] == [float(row["w_plus"]) for row in printed]
    for table in api.listed(f"{cohort}/tables"):
        assert (
            api.file(f"{cohort}/tables/{table['name']}.csv") == researcher.get(f"{page}{table['name']}.csv").getvalue()
        )
    assert api.file(f"{cohort}/figures/{api.listed(f'{cohort}/figures')[0]['name']}.pdf").startswith(b"%PDF")
    assert any(section["sentences"] for section in api.listed(f"{cohort}/analyses"))

    archive = api.file(f"{cohort}/exports/archive/file")
    assert (api.get(f"{cohort}/exports/archive")["size"], zipfile.ZipFile(io.BytesIO(archive)).testzip()) == (
        len(archive),
        None,
    )
    assert api.listed(f"studies/{study.pk}/audit")[-1]["actor"] == "owner"
    load = api.upload("archives", "study.zip", archive)
    run_jobs()
    loaded = api.get(f"archives/{load['id']}")["study"]
    assert api.get(f"studies/{loaded}/cohorts/simulated")["tests"] == found["tests"]

    api("DELETE", f"{cohort}/subjects/{number}/exclusion")
    assert api.get(f"{cohort}/exports/archive")["is_outdated"]
    api("DELETE", f"{cohort}/subjects/{number}")
    api("GET", f"{cohort}/exports/archive/file", status=404)


def test_a_roster_is_added_mailed_and_followed(api, study, inbox):
    address = f"studies/{study.pk}"
    api.upload(f"{address}/roster/uploads", "class.csv", b"name,email\nFirst,a@example.org\nSecond,b@example.org\n")
    run_jobs()
    api("POST", f"{address}/mailings", {"send": "invitation"}, 202)
    first, second = (entry["contact"] for entry in api.listed(f"{address}/roster"))
    run_jobs()
    Visitor(first["personal_url"]).finish()
    run_jobs()

    assert len(inbox.messages) == 2
    assert [(mail["contact"], mail["state"]) for mail in api.listed(f"{address}/mailings")] == [
        (first["id"], "sent"),
        (second["id"], "sent"),
    ]
    assert api.listed(f"{address}/roster/uploads")[0]["message"] == "Added 2 to the roster."
    assert api.listed(f"{address}/roster?search=first&page_size=5") == [
        {"contact": first, "subject": 1, "stage": "Finished"}
    ]
    api("DELETE", f"{address}/roster/{first['id']}", status=400)
    api("DELETE", f"{address}/roster/{second['id']}", status=204)


def test_fielding_changes_only_what_is_named(api, study):
    address = f"studies/{study.pk}/fielding"
    api("PATCH", address, {"cap": 30, "recruiter": "prolific", "ways_back": ["C0DE1234"]})

    closed = api("PATCH", address, {"link_is_open": False})

    assert [closed[key] for key in ("cap", "link_is_open", "ways_back")] == [30, False, ["C0DE1234"]]
    assert len(closed["sitting_urls"]) == 1
    assert api("PATCH", address, {"recruiter": "sona"})["ways_back"] == []
    assert api("PATCH", address, {"recruiter": "prolific"})["ways_back"] == []
    assert api("PATCH", address, {"recruiter": ""})["ways_back"] == []


def test_the_report_on_the_cases_has_the_gold_ranking(api, study):
    report = api.get(f"studies/{study.pk}/cases/report")
    profiles = report["profiles"]

    assert sum(each["h"] + each["not_h"] for each in profiles) == report["cases"] == 66
    assert [each["gold_rank"] for each in profiles] == list(range(1, 9))
    assert profiles == sorted(profiles, key=lambda each: best_companies_first(each["labels"]))
    assert [each["met"] for each in report["constraints"]] == [True] * 6


def test_each_wording_is_kept(api, study):
    address = f"studies/{study.pk}/protocol"
    protocol = api.get(address)["protocol"]
    api("PUT", address, {"protocol": protocol | {"title": "Reworded"}})

    titles = {each["number"]: each["protocol"]["title"] for each in api.listed(f"{address}/versions")}

    assert (titles[1], titles[2]) == (protocol["title"], "Reworded")


def test_a_score_shows_all_that_is_stored_but_its_keys():
    assert {field.name for field in Score._meta.fields} - set(ScoreSerializer().fields) == {
        "subject",
        "cohort",
        "standing",
    }


def test_a_hand_in_is_read_downloaded_and_corrected(api, owner):
    study = make_study(owner, waves=[{"size": 66, "hand_in": True}])
    visitor = Visitor(study.join_url).go_to("#step textarea")
    visitor.answer(rules="Private firms repay", file=SimpleUploadedFile("rules.html", b"<p>mine</p>"))

    [hand_in] = api.listed(f"studies/{study.pk}/hand-ins")
    api("PUT", f"studies/{study.pk}/hand-ins/{hand_in['id']}/correction", {"text": "Count them again"})

    assert (hand_in["rules"], hand_in["has_file"], hand_in["correction"]) == ("Private firms repay", True, None)
    assert api.file(f"studies/{study.pk}/hand-ins/{hand_in['id']}/file") == b"<p>mine</p>"
    assert "Count them again" in visitor.reload().text


def test_exported_answers_can_be_uploaded_and_taken_back(api, owner, study):
    Visitor(study.join_url).finish()
    other = f"studies/{make_study(owner).pk}"

    upload = api.upload(
        f"{other}/answer-uploads", "paper.csv", api.file(f"studies/{study.pk}/cohorts/people/tables/answers.csv")
    )
    run_jobs()

    [original], [copy] = (
        api.listed(f"studies/{study.pk}/cohorts/people/subjects"),
        api.listed(f"{other}/cohorts/people/subjects"),
    )
    assert copy["score"]["measures"] == pytest.approx(original["score"]["measures"])
    api("DELETE", f"{other}/answer-uploads/{upload['id']}")
    assert api.listed(f"{other}/cohorts/people/subjects") == []


def test_a_token_follows_its_owners_role_at_once(api, study, django_user_model):
    address, colleague = f"studies/{study.pk}", django_user_model.objects.create_user("colleague")
    invitation = api("POST", f"{address}/invitations", {"role": "viewer"})
    team.accept(Invitation.objects.get(pk=invitation["id"]), colleague)
    theirs, member = Caller.of(colleague), f"{address}/members/{api.listed(f'{address}/members')[1]['id']}"

    assert theirs("PUT", address, {"state": "paused"}, 403)["message"] == "That needs the editor role in this study."
    api("PUT", member, {"role": "editor"})
    theirs("PUT", address, {"state": "paused"})
    assert api.listed(f"{address}/audit")[-1]["actor"] == "colleague"
    api("DELETE", member)
    theirs("GET", address, status=404)
