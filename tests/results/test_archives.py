import csv
import hashlib
import io
import json
import re
import shlex
import zipfile

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from elicitation.enrolment import erase
from elicitation.models import Answer, Subject
from elicitation.paper.uploads import upload_answers
from results import exclusions
from results.archives import loading, reading, writing
from results.archives.documents import COHORT, MANIFEST, SUBJECTS
from results.exports import report
from results.models import ArchiveLoad
from studies import services
from studies.models import Contact, Study
from studies.selectors import design_of
from tests.beliefcore.samples import ANSWERS, run_command
from tests.results.pages import add_people, exported, made
from tests.subjects import Visitor, make_study, run_jobs, text_of

pytestmark = pytest.mark.usefixtures("no_drawing")


def files_of(archive):
    with zipfile.ZipFile(io.BytesIO(archive)) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(archive := io.BytesIO(), "w", method) as opened:
        for name, content in files.items():
            opened.writestr(name, content)
    return archive.getvalue()


def load(researcher, archive):
    """The page that the researcher ends up on."""
    waiting = researcher.post(reverse("load-archive"), {"file": SimpleUploadedFile("study.zip", archive)})
    run_jobs()
    return researcher.get(waiting.url, follow=True)


def rows_in(content):
    return list(csv.DictReader(io.StringIO(content.decode())))


@pytest.fixture
def quick_archives(monkeypatch):
    for module in (writing, report):
        monkeypatch.setattr(module, "render", lambda chart, format: repr(chart).encode())


@pytest.mark.usefixtures("quick_archives")
def test_a_loaded_archive_gives_identical_results_and_holds_nobodys_name_or_link(owner, researcher):
    study = make_study(
        owner,
        languages=["sb", "cf", "pb", "lr"],
        attention_check=True,
        waves=[{"size": 66, "hand_in": True}],
        background=[{"name": "year", "prompt": "Year?", "choices": ["1", "2"]}],
        analysis={"seed": 5, "least_seconds": 0.001, "further": ["robustness"]},
    )
    cohort = add_people(study, 14)
    services.save_protocol(study, design_of(study).protocol.model_copy(update={"story": "Corrected."}))
    visitor = Visitor(study.join_url, seed=1).go_to("[name=rules]")
    visitor.answer(file=SimpleUploadedFile("private-name.txt", b"notes"))
    visitor.go_to("[name=background_0]").answer(background_0="1")
    Contact.objects.create(
        study=study, token=visitor.subject.token, name="private-name", email="private-name@example.org"
    )
    Visitor(study.join_url).go_to("[data-scale]")
    upload_answers(study, SimpleUploadedFile("paper.csv", ANSWERS.replace("s1,", "p1,").encode()))
    erase(study, cohort.subjects.get(number=3).token)
    cohort.subjects.filter(number__lt=8).update(reasoning_style="forward")
    exclusions.exclude(cohort.subjects.get(number=4), "A pilot run")
    exclusions.add_rerun(cohort, [1, 2])
    services.set_state(study, "closed")
    run_jobs()
    before = files_of(archive := made(researcher, study, "archive"))
    private = [
        "private-name",
        study.secret,
        study.code,
        *(each for pair in Subject.objects.values_list("token", "completion_code") for each in pair),
    ]
    assert [each for each in private if each.encode() in b"".join(before.values())] == []

    services.delete_study(study)
    assert not Answer.objects.exists()
    assert "of 15 scored" in text_of(load(researcher, archive))
    loaded = Study.objects.get()
    after = files_of(made(researcher, loaded, "archive"))
    assert (loaded.state, loaded.version, list(after)) == ("closed", 2, list(before))
    # Those two hold the time of the export.
    assert [name for name in before if before[name] != after[name]] == [MANIFEST, "SHA256SUMS"]
    assert not default_storage.exists(ArchiveLoad.objects.get().file)


@pytest.mark.database_independent
@pytest.mark.usefixtures("quick_archives")
def test_the_archive_describes_itself_and_its_commands_recompute_it(owner, researcher, tmp_path, monkeypatch):
    study = make_study(
        owner, analysis={"seed": 5, "correlation": "kendall", "comparisons": ["external:cf-sb", "bootstrapping:cf"]}
    )
    add_people(study, 20)
    zipfile.ZipFile(io.BytesIO(archive := made(researcher, study, "archive"))).extractall(tmp_path)
    files = files_of(archive)
    manifest = json.loads(files[MANIFEST])
    assert manifest["files"].keys() == files.keys() - {MANIFEST, "SHA256SUMS"}
    for path, entry in manifest["files"].items():
        assert f"{hashlib.sha256(files[path]).hexdigest()}  {path}" in files["SHA256SUMS"].decode()
        assert entry.get("rows") == (len(rows_in(files[path])) if path.endswith(".csv") else None)
    data = [path for path in files if path.startswith("data/")]
    assert [bool(re.fullmatch(r"data/([a-z]+-[a-zA-Z0-9]+_)+data\.csv", path)) for path in data] == [True] * 5
    described = {each["name"] for each in json.loads(files["dataset_description.json"])["variableMeasured"]}
    assert described == {column for path in data for column in rows_in(files[path])[0]}

    monkeypatch.chdir(tmp_path)
    commands = re.findall(r"^  belieflab (.*)", files["README.txt"].decode(), re.MULTILINE)
    scores, tests = (run_command(*shlex.split(command))[0] for command in commands)
    for ours, theirs in (
        (scores, exported(researcher, study, "scores")),
        (tests, rows_in(files["results/tests.csv"])),
        (tests, rows_in(files["results/effects.csv"])),
    ):
        assert len(shared := ours[0].keys() & theirs[0].keys()) >= 7
        assert [[row[key] for key in shared] for row in ours] == [[row[key] for key in shared] for row in theirs]


@pytest.fixture
def files(study, researcher, quick_archives):
    add_people(study, 2)
    return files_of(made(researcher, study, "archive"))


def resealed(files, path, change):
    """Changed by someone who also mends the checksum."""
    content, manifest = change(files[path]), json.loads(files[MANIFEST])
    assert content != files[path]
    manifest["files"][path]["sha256"] = hashlib.sha256(content).hexdigest()
    return zipped(files | {path: content, MANIFEST: json.dumps(manifest)})


@pytest.mark.database_independent
def test_a_bad_archive_is_refused_with_its_cause_and_stores_nothing(researcher, files, monkeypatch):
    monkeypatch.setattr(reading, "MOST_UNPACKED_MEGABYTES", 30)
    whole = zipped(files)

    def edited(old, new, path=SUBJECTS):
        return resealed(files, path, lambda content: re.sub(old, new, content, count=1))

    refusals = [
        ("not a whole zip file", b"subject,task\n"),
        ("not a whole zip file", whole[: len(whole) // 2]),
        ("needs exactly one manifest.json", zipped({"data.csv": "a,b"})),
        ('"results/tests.csv" does not match its checksum', zipped(files | {"results/tests.csv": b"better"})),
        ('subjects.jsonl" is missing', zipped({name: content for name, content in files.items() if name != SUBJECTS})),
        ("unpacks to more than the limit", zipped(files | {"padding": bytes(31 * 2**20)})),
        ("more than 2,000 files", zipped(files | dict.fromkeys(map(str, range(2001)), b""))),
        ("unusual compression", zipped(files, zipfile.ZIP_BZIP2)),
        ("longer than 4 MB", edited(rb"\{", b" " * 5 * 2**20 + b"{")),
        ("line 1 is not JSON", edited(rb"\{", b"[" * 100_000)),
        ("less than or equal to 100", edited(rb'"position": \d+', b'"position": 101')),
        ('the answer to "ranking" does not fit', edited(rb'"ranks": \[', b'"ranks": [1, ')),
        ('the answer to "cf:7:0:" does not fit', edited(rb"cf:0:0:", b"cf:7:0:")),
        ("out of order", edited(rb'"number": 2', b'"number": 1')),
        ("should hold 3 subjects, but has 2", edited(rb'"subjects": 2', b'"subjects": 3', COHORT)),
        ("kind", edited(rb"people", b"published", COHORT)),
    ]
    for cause, archive in refusals:
        assert cause in text_of(load(researcher, archive))
    assert (Study.objects.count(), Subject.objects.count()) == (1, 2)
    assert not any(default_storage.exists(each.file) for each in ArchiveLoad.objects.all())


@pytest.mark.database_independent
def test_an_archive_that_was_unzipped_and_zipped_again_on_a_mac_loads(researcher, files):
    again = {f"Study/{name}": content for name, content in files.items()}
    again |= {"__MACOSX/Study/._manifest.json": b"\0", "Study/.DS_Store": b"\0"}
    assert "of 2 scored" in text_of(load(researcher, zipped(again)))


def test_a_load_that_is_cut_short_goes_on_without_repeating_anyone(owner, files, monkeypatch):
    pending, store = loading.request_load(owner, SimpleUploadedFile("study.zip", zipped(files))), loading._store
    with monkeypatch.context() as patch:
        patch.setattr(loading, "turn_size", lambda size: 1)
        patch.setattr(loading, "_store", lambda *given: store(*given) if given[-1][0].number == 1 else 1 / 0)
        with pytest.raises(ZeroDivisionError):
            loading.load(pending.pk)
    run_jobs()
    pending.refresh_from_db()
    assert sorted(pending.study.cohorts.get().scores.values_list("subject__number", flat=True)) == [1, 2]
    assert Study.objects.count() == 2
