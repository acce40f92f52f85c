import io
import re

import openpyxl
from django.db import connection
from django.test.utils import CaptureQueriesContext

from studies import services
from studies.starters import blank_protocol
from tests.api.answering import values_for
from tests.subjects import make_study, soup, text_of


def test_a_preview_walks_the_steps_of_its_page_and_stores_nothing(api, owner, researcher):
    study = make_study(owner, launch=False, waves=[{"size": 33}, {"size": 33, "opens": {"on": "2199-01-01T09:00"}}])
    address = f"studies/{study.pk}/previews/7/step"
    met = [api.get(address)]

    with CaptureQueriesContext(connection) as queries:
        while (step := met[-1])["kind"] != "finished":
            met.append(api("POST", address, {"step": step["step"], "values": values_for(step)}))

    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}
    assert [step["step"] for step in met] == list(range(met[0]["steps"] + 1))
    for step in met[1:-1]:
        assert api.get(f"{address}?step={step['step']}") == step
        page = researcher.get(f"/studies/{study.pk}/preview/7/?step={step['step']}")
        ends = [field["ends"][side] for field in step["fields"] if field["ends"] for side in ("left", "right")]
        assert re.search(".*".join(map(re.escape, step["records"] + ends)), text_of(page))
        assert step["text"][-1] in text_of(page)
    assert api.get(f"studies/{study.pk}/previews/8/step?step=1")["records"] != met[1]["records"]
    assert api.file(f"{address}/records.csv") == researcher.get(f"/studies/{study.pk}/preview/7/records.csv").content
    assert len(api.get(f"{address}/records.json")["rows"]) == 66


def test_a_preview_refuses_what_a_subject_could_not_send(api, study, owner):
    address, empty = f"studies/{study.pk}/previews/1/step", services.create_study(owner, blank_protocol("New"), None)

    api("POST", address, {"step": 0, "values": {}}, 400)
    api("POST", address, {"step": 999}, 400)
    assert "The steps end at" in api("GET", f"{address}?step=999", status=400)["message"]
    assert "needs cases" in api("GET", f"studies/{empty.pk}/previews/1/step", status=400)["message"]


def test_what_is_printed_is_the_page_and_needs_no_other_file(api, study, researcher):
    printable = api.get(f"studies/{study.pk}/questionnaires")
    assert printable["orders"] == ["sb-cf", "cf-sb"]
    assert [(ruler["values"][0], ruler["values"][-1]) for ruler in printable["rulers"]] == [(0, 1), (-1, 1)]

    for file, page in {"questionnaires/cf-sb.html": "questionnaire/cf-sb/", "rulers.html": "rulers/"}.items():
        kept = soup(api.send("GET", f"studies/{study.pk}/{file}"))
        assert kept.body == soup(researcher.get(f"/studies/{study.pk}/paper/{page}")).body
        assert not kept.select("link, script, img")
        assert ".ruler" in kept.select("style")[-1].text


def test_a_draft_has_nothing_to_print(api, owner):
    draft = make_study(owner, launch=False)

    assert "Launch the study first" in api("GET", f"studies/{draft.pk}/questionnaires", status=400)["message"]
    api("GET", f"studies/{draft.pk}/rulers.html", status=404)


def test_the_sheet_for_answers_has_rows_for_as_many_subjects_as_are_asked_for(api, study):
    address = f"studies/{study.pk}/answers-template"

    assert len(api.file(f"{address}.csv?subjects=2").splitlines()) == 1 + 2 * 20
    assert openpyxl.load_workbook(io.BytesIO(api.file(f"{address}.xlsx"))).active.max_row == 1 + 30 * 20
    api("GET", f"{address}.csv?subjects=501", status=400)
