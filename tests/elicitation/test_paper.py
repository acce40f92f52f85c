import csv
import io
import subprocess

import openpyxl
import pytest

from elicitation.models import Answer, AnswerUpload, Cohort, Subject
from elicitation.paper import loading
from results.models import Score
from studies.selectors import design_of
from tests.servers import BELIEFLAB
from tests.studies.designing import import_table, upload
from tests.subjects import Visitor, make_study, run_jobs, soup, text_of

MEASURES = ["reliability", "sb_external", "cf_external", "sb_descriptive", "cf_descriptive"]


def rows_of(response):
    return list(csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig"))))


def as_csv(rows):
    writer = csv.DictWriter(text := io.StringIO(), rows[0])
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def filled_template(researcher, study, subjects=2):
    rows = rows_of(researcher.get(f"/studies/{study.pk}/paper/template/?format=csv&subjects={subjects}"))
    for number, row in enumerate(rows):
        row["value"] = {
            "rank": 1 + number * 5 % 7,
            "sb": number % 11 / 10,
            "cf": number % 9 / 4 - 1,
            "lr": 1 + number % 20,
        }[row["task"]]
    return rows


def send_answers(researcher, study, content, name="answers.csv"):
    researcher.post(f"/studies/{study.pk}/paper/", {"file": upload(content, name)})
    run_jobs()
    return researcher.get(f"/studies/{study.pk}/paper/")


def test_uploaded_subjects_get_the_scores_that_the_command_gives_their_file(researcher, study, tmp_path):
    Visitor(study.join_url).finish()
    rows = filled_template(researcher, study, 4)
    for row in rows:
        if row["subject"] == "p4" or (row["subject"], row["task"]) in (("p2", "sb"), ("p3", "rank")):
            row["value"] = ""
    assert "added 3 subjects" in text_of(send_answers(researcher, study, as_csv(rows)))

    results = f"/studies/{study.pk}/results/people/"
    (tmp_path / "cases.csv").write_bytes(researcher.get(f"{results}cases.csv").getvalue())
    (tmp_path / "answers.csv").write_text(as_csv(rows))
    command = [BELIEFLAB, "score", "cases.csv", "answers.csv", "--outcome", "loan=repaid"]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    expected = {
        f"uploaded-{row['subject']}": [row[name] for name in MEASURES] for row in csv.DictReader(io.StringIO(printed))
    }
    stored = {
        row["subject"]: [row[name] for name in MEASURES] for row in rows_of(researcher.get(f"{results}scores.csv"))
    }
    assert list(stored) == ["s1", "uploaded-p1", "uploaded-p2", "uploaded-p3"]
    assert all(stored[name] == expected[name] for name in list(stored)[1:])
    assert all(stored["uploaded-p1"])
    assert [researcher.get(f"{results}subjects/{number}/").status_code for number in (2, 3, 4)] == [200] * 3
    assert AnswerUpload.objects.get().content == b""


def test_the_workbook_template_comes_back_as_it_was_filled(researcher, owner):
    study = make_study(owner, languages=["cf", "lr"])
    book = openpyxl.load_workbook(io.BytesIO(researcher.get(f"/studies/{study.pk}/paper/template/?subjects=2").content))
    for cells, row in zip(book.active.iter_rows(min_row=2), filled_template(researcher, study), strict=True):
        cells[-1].value = row["value"]
    book.save(filled := io.BytesIO())
    assert "added 2 subjects" in text_of(send_answers(researcher, study, filled.getvalue(), "filled.xlsx"))
    assert None not in [score.measures["lr_external"] for score in Score.objects.all()]


def test_every_bad_row_is_listed_and_nobody_is_added(researcher, study):
    rows = filled_template(researcher, study, 30)
    forward = [row for row in rows if row["task"] == "cf"]
    for row in forward:
        row["value"] = 40
    rows[0]["ownership"], rows[21]["value"], rows[8]["task"], rows[8]["loan"] = "state", "third", "lr", ""
    page = send_answers(researcher, study, as_csv(rows))

    assert "183 lines of answers.csv cannot be used" in text_of(page)
    listed = rows_of(researcher.get(soup(page).find("a", string="Download the whole list")["href"]))
    causes = {int(row["line"]): row["cause"] for row in listed}
    assert set(causes) == {2, 10, 23, *(number for number, row in enumerate(rows, 2) if row["task"] == "cf")}
    assert "is not a level" in causes[2]
    assert "this study has no lr questions" in causes[10]
    assert (Subject.objects.count(), Cohort.with_staging.count()) == (0, 0)


def test_a_rank_or_ratio_that_is_not_on_the_paper_is_a_slip(researcher, owner):
    study = make_study(owner, languages=["lr"])
    rows = filled_template(researcher, study)
    rows[0]["value"], rows[-1]["value"] = 44, 65
    page = text_of(send_answers(researcher, study, as_csv(rows)))
    assert "44 is not on the printed questionnaire, where this item runs from 1 to 8" in page
    assert "runs from 0.05 to 20" in page


def test_uploaded_subjects_have_no_hand_ins(researcher, owner):
    study = make_study(owner, waves=[{"size": 66, "hand_in": True}])
    send_answers(researcher, study, as_csv(filled_template(researcher, study)))
    assert "Nothing has been handed in" in text_of(researcher.get(f"/studies/{study.pk}/hand-ins/"))


def test_a_ranking_must_be_of_the_studys_own_profiles(researcher, study):
    rows = [row for row in filled_template(researcher, study) if row["paper_item"] != "C"]
    assert 'Subject "p1" does not rank' in text_of(send_answers(researcher, study, as_csv(rows)))


def test_shares_among_several_levels_may_lack_one_value_but_not_two(researcher):
    cases = "size,old,won\n" + "".join(
        f"{'abc'[n % 3]},{n % 2},{'yes' if n % 5 < 2 + n % 2 else 'no'}\n" for n in range(90)
    )
    study, _ = import_table(researcher, cases, outcome=2, attributes=[0, 1])
    researcher.post(f"/studies/{study.pk}/launch/")
    header = "subject,task,size,old,won,value\n"
    assert "several have no value" in text_of(send_answers(researcher, study, f"{header}x,sb,a,,yes,0.5\n"))
    send_answers(researcher, study, f"{header}x,sb,a,,yes,0.5\nx,sb,c,,yes,0.125\n")
    assert Answer.objects.get().data == {"beliefs": [0.5, 0.375, 0.125]}


def test_nobody_is_added_twice_and_an_upload_can_be_taken_back(researcher, study):
    content = as_csv(filled_template(researcher, study))
    send_answers(researcher, study, content)
    Visitor(study.join_url).finish()
    assert 'Subject "p1" is already in this study' in text_of(send_answers(researcher, study, content))
    own_export = researcher.get(f"/studies/{study.pk}/results/people/answers.csv").getvalue()
    assert "3 lines" in text_of(send_answers(researcher, study, own_export))

    researcher.post(f"/studies/{study.pk}/paper/uploads/{AnswerUpload.objects.get(state='added').pk}/take-back/")
    run_jobs()
    assert [score.subject.name for score in Score.objects.all()] == ["s3"]
    assert "added 2 subjects" in text_of(send_answers(researcher, study, content))


def test_simulated_subjects_cannot_be_uploaded_as_people(researcher, study):
    researcher.post(f"/studies/{study.pk}/simulate/", {"count": 2})
    run_jobs()
    export = researcher.get(f"/studies/{study.pk}/results/simulated/answers.csv").getvalue()
    assert "is never mixed with people" in text_of(send_answers(researcher, study, export))


def test_a_job_that_dies_half_way_shows_nobody_and_its_retry_adds_everyone_once(researcher, study, monkeypatch):
    researcher.post(f"/studies/{study.pk}/paper/", {"file": upload(as_csv(filled_template(researcher, study, 60)))})
    stage = loading._stage
    with monkeypatch.context() as patch:
        patch.setattr(loading, "turn_size", lambda size: 25)
        patch.setattr(loading, "_stage", lambda cohort, batch: stage(cohort, batch) if batch[0][0] == 1 else 1 / 0)
        with pytest.raises(ZeroDivisionError):
            loading.load(AnswerUpload.objects.get())
    assert (Subject.objects.count(), study.cohorts.count()) == (25, 0)
    run_jobs()
    assert sorted(Subject.objects.values_list("cohort__kind", "number")) == [("people", n) for n in range(1, 61)]


def test_the_questionnaire_asks_what_the_templates_items_say_in_either_order(researcher, study):
    rows, design = filled_template(researcher, study, 1), design_of(study)
    levels = {level.name: level for variable in design.protocol.variables for level in variable.levels}
    first_items = []
    for order in ("sb-cf", "cf-sb"):
        page = soup(researcher.get(f"/studies/{study.pk}/paper/questionnaire/{order}/"))
        items = {label.text.rstrip("."): label.parent for label in page.select(".item-label")}
        first_items.append(list(items)[9])
        for row in rows:
            named, item = (
                [levels[row[each.name]] for each in design.protocol.attributes if row[each.name]],
                items[row["paper_item"]],
            )
            if row["task"] == "rank":
                assert item.text.split(maxsplit=1)[1] == " · ".join(level.label for level in named)
                continue
            supposed, high = (levels[row["loan"]], named[0]) if row["task"] == "sb" else (named[0], levels["repaid"])
            assert supposed.phrase in item.text
            assert item.parent.select(".paper-scale p")[1].contents[0] == high.label
        assert len(page.select("li")) == 66
    assert first_items == ["B1", "F1"]
    rulers = soup(researcher.get(f"/studies/{study.pk}/paper/rulers/")).select(".ruler")
    assert [ruler.get_text(" ").split()[::5] for ruler in rulers] == [
        ["0.00", "0.50", "1.00"],
        ["−1.00", "0.00", "1.00"],
    ]
