import io
import zipfile

import pytest
from django.conf import settings

from studies import services
from studies.models import CaseSource, Study
from studies.selectors import case_base_of, design_of
from tests.beliefcore.samples import workbook
from tests.studies.designing import edit, import_table, send, start, upload
from tests.subjects import run_jobs, soup, text_of

# Hand-countable: 3 warm and 1 cold café stay open in the north, and so on.
COUNTS = {("north", 21.5): (3, 1), ("north", 9.5): (1, 2), ("süd", 21.5): (2, 1), ("süd", 9.5): (1, 3)}
ROWS = [["région", "warmth", "open"]] + [
    [region, warmth, outcome]
    for (region, warmth), counts in COUNTS.items()
    for outcome, count in zip(("yes", "no"), counts, strict=True)
    for _ in range(count)
]
TALLY = {("north", "15 or more"): [3, 1], ("north", "under 15"): [1, 2], ("süd", "15 or more"): [2, 1]} | {
    ("süd", "under 15"): [1, 3]
}


def as_text(rows=ROWS, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def tally_of(study):
    case_base = case_base_of(study)
    return {
        tuple(each.levels[level] for each, level in zip(case_base.schema.attributes, profile, strict=True)): counts
        for profile, counts in zip(case_base.profiles, case_base.counts.tolist(), strict=True)
    }


# A third warmth makes the column one that can be cut.
THREE_WARMTHS = [*ROWS[:-1], ["süd", 4.5, "no"]]
SAVED_AS = {
    "clean.csv": as_text(THREE_WARMTHS),
    "tabs.tsv": as_text(THREE_WARMTHS, "\t"),
    "european.csv": as_text(THREE_WARMTHS, ";").replace(".", ",").replace("\n", "\r\n").encode("cp1252"),
    "bom.csv": as_text(THREE_WARMTHS).encode("utf-8-sig"),
    "unicode.txt": as_text(THREE_WARMTHS, "\t").encode("utf-16"),
    "titled.csv": "Our cafés,,\n,,\n" + as_text(THREE_WARMTHS).replace("no\n", "no\n,,\n", 1),
    "typed.csv": as_text([*THREE_WARMTHS[:2], [" NORTH ", " 21.5", "Yes "], *THREE_WARMTHS[3:]]),
    "long-title.xlsx": workbook([["Our cafés. " * 50], [], *THREE_WARMTHS]),
    "book.xlsx": workbook([["Our cafés"], [], *THREE_WARMTHS]),
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_a_table_gives_the_same_cases_however_it_was_saved(researcher, name):
    study, _ = import_table(researcher, SAVED_AS[name], name=name, outcome=2, attributes=[0, 1], cut_1="15")
    assert tally_of(study) == TALLY
    assert [variable.name for variable in design_of(study).protocol.variables] == ROWS[0]


def test_a_code_page_is_mentioned_before_the_columns_are_chosen_and_with_the_cases(researcher):
    study, page = import_table(researcher, SAVED_AS["european.csv"], outcome=2, attributes=[0, 1], cut_1="15")
    for shown in page, researcher.get(f"/studies/{study.pk}/design/cases/import/"):
        assert "(Windows-1252), with the characters é ü." in text_of(shown)


def test_rows_with_missing_values_are_counted_and_left_out(researcher):
    rows = [*THREE_WARMTHS, ["", 3, "yes"], ["north", "NA", "no"], ["north", 3, ""]]
    study, page = import_table(researcher, as_text(rows), outcome=2, attributes=[0, 1], cut_1="15")
    assert tally_of(study) == TALLY
    assert "14 of the 17 rows" in text_of(page)
    assert '1 row had no value, or one that you left out, in "warmth"' in text_of(page)


def test_a_large_lopsided_table_gives_a_balanced_training_sample(researcher):
    rows = [["a", "b", "won"]] + [
        [n % 2, n // 2 % 2, "yes" if n % 11 == 0 or n % 28 == 0 else "no"] for n in range(5000)
    ]
    study, _ = import_table(researcher, as_text(rows), outcome=2, attributes=[0, 1])
    outcomes = [case[-1] for case in design_of(study).shown.training]
    assert outcomes.count(0) == outcomes.count(1) > 10
    assert case_base_of(study).counts.sum() == 5000


def test_an_outcome_of_three_values_is_refused_until_two_are_merged(researcher):
    text = as_text([*ROWS, ["north", 9.5, "unsure"]])
    study = start(researcher, "table", upload(text))
    page = send(
        researcher, f"/studies/{study.pk}/design/cases/import/?outcome=2&attributes=0&attributes=1", {"level_0_0": ""}
    )
    assert "This makes 3 levels. The outcome needs exactly 2" in text_of(page)
    assert "This makes 1 level. An attribute needs 2 to 8" in text_of(page)
    study, _ = import_table(researcher, text, outcome=2, attributes=[0, 1], level_2_1="No")
    assert tally_of(study)["north", "9.5"] == [1, 3]


def marks():
    rows = [["mark", "sat", "passed"]] + [
        ["absent" if n % 20 == 0 else n, n % 2, ["Y", "yes", "N", "no", "no"][n % 5]] for n in range(100)
    ]
    return as_text(rows)


def test_words_among_numbers_are_left_out_and_counted_and_y_is_yes(researcher):
    study, page = import_table(researcher, marks(), outcome=2, attributes=[0, 1], cut_0="50")
    assert '5 rows had no value, or one that you left out, in "mark"' in text_of(page)
    assert (case_base_of(study).schema.outcome.levels, case_base_of(study).counts.sum(axis=0).tolist()) == (
        ("yes", "no"),
        [35, 60],
    )


def test_a_comma_that_could_part_two_thresholds_is_not_read_as_a_decimal(researcher):
    study = start(researcher, "table", upload(marks()))
    url = f"/studies/{study.pk}/design/cases/import/?outcome=2&attributes=0&attributes=1"
    assert "Write 50.75 for one threshold, or 50 75 for two" in text_of(send(researcher, url, {"cut_0": "50,75"}))


def test_a_clone_can_be_imported_again_with_its_choices_and_wording_kept(researcher):
    study, _ = import_table(
        researcher, marks(), outcome=2, attributes=[0, 1], cut_0="50", level_1_0="front", name_1="row"
    )
    written = {"outcome.name": "result", "outcome.levels.0.name": "pass", "outcome.levels.0.phrase": "passed"}
    edit(researcher, study, "attributes", written)
    researcher.post(f"/studies/{study.pk}/launch/")
    researcher.post(f"/studies/{study.pk}/clone/")
    clone = Study.objects.latest("pk")
    cases = f"/studies/{clone.pk}/design/cases/"
    researcher.post(f"{cases}upload/", {"file": upload(marks())})
    run_jobs()
    assert [box["value"] for box in soup(researcher.get(f"{cases}import/")).select("[checked]")] == ["0", "1", "2"]
    send(researcher, f"{cases}import/?outcome=2&attributes=0&attributes=1", {"cut_0": "60", "h": 0})
    run_jobs()

    study.refresh_from_db()
    before, after = design_of(study).protocol, design_of(clone).protocol
    assert [level.name for level in after.attributes[0].levels] == ["under 60", "60 or more"]
    assert after.attributes[1] == before.attributes[1]
    assert (after.outcome.name, after.outcome.levels) == ("result", before.outcome.levels[::-1])
    assert case_base_of(clone).counts.sum(axis=0).tolist() == [60, 35]


def bloated_workbook():
    bloated = io.BytesIO(workbook(ROWS))
    with (
        zipfile.ZipFile(bloated, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as book,
        book.open("xl/x.xml", "w") as part,
    ):
        for _ in range(260):
            part.write(b" " * 2**20)
    return bloated.getvalue()


@pytest.mark.parametrize(
    ("name", "make", "message"),
    [
        ("empty.csv", lambda: "a,b,c\n", "no cases below this header"),
        ("long.csv", lambda: "a,b\n" + "1,2\n" * 1_000_001, "limit of 1,000,000 rows"),
        ("bloated.xlsx", bloated_workbook, "unpacks to more than"),
    ],
)
def test_a_table_that_cannot_be_used_says_why(researcher, name, make, message):
    study = start(researcher, "table", upload(make(), name))
    assert message in text_of(researcher.get(f"/studies/{study.pk}/design/cases/import/", follow=True))


def test_an_upload_past_the_limit_is_refused_before_it_is_read(researcher):
    response = researcher.post("/studies/new/", {"start": "table"}, CONTENT_LENGTH=str(60 * 2**20))
    assert response.status_code == 413
    assert "50 MB" in text_of(response)


def test_a_table_that_is_refused_or_unreadable_is_not_left_on_disk(researcher, study):
    before = set(settings.MEDIA_ROOT.glob("uploads/*"))
    researcher.post(f"/studies/{study.pk}/design/cases/upload/", {"file": upload(as_text())})
    assert start(researcher, "table", upload(b"PK\x03\x04 and no more")).source.file == ""
    assert set(settings.MEDIA_ROOT.glob("uploads/*")) == before


def test_launch_deletes_the_uploaded_table(researcher, django_capture_on_commit_callbacks):
    study, _ = import_table(researcher, as_text(), outcome=2, attributes=[0, 1])
    stored = settings.MEDIA_ROOT / study.source.file.name
    assert stored.exists()
    with django_capture_on_commit_callbacks(execute=True):
        services.launch(study)
    assert not stored.exists()
    assert not CaseSource.objects.exists()
