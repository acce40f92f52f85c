import csv
import io
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from belieflab.celery import app
from elicitation.models import Subject
from jobs.dispatcher import dispatch_due
from jobs.models import Job
from studies import roster_jobs, services
from studies.models import Contact, Mail, RosterUpload
from tests.servers import free_port
from tests.studies.designing import send, start, upload
from tests.subjects import Visitor, best_companies_first, run_jobs, soup, text_of


def add(researcher, study, content):
    researcher.post(f"/studies/{study.pk}/roster/add/", {"file": upload(content)})
    run_jobs()
    return text_of(researcher.get(f"/studies/{study.pk}/roster/"))


def addresses(*names):
    return "email\n" + "".join(f"{name}@example.org\n" for name in names)


def ask_for_mail(researcher, study, kind):
    return researcher.post(f"/studies/{study.pk}/roster/mail/", {"kind": kind}, follow=True)


def link_of(name):
    return Contact.objects.get(email=f"{name}@example.org").personal_url


@pytest.mark.parametrize(
    "content",
    [
        "name,email,id\nÉlève Un,one@example.org,007\nÉlève Deux,two@example.org,8\n",
        "Class list;;;\r\n\r\nFirst name;Surname;E-Mail Address;Student ID\r\nÉlève;Un; ONE@example.org;007\r\n;;;\r\n"
        "Élève;Deux;two@example.org;8\r\n".encode("cp1252"),
    ],
)
def test_a_roster_is_read_as_people_save_it(researcher, study, content):
    assert "Added 2 to the roster" in add(researcher, study, content)
    assert list(Contact.objects.order_by("pk").values_list("name", "email", "outside_id")) == [
        ("Élève Un", "one@example.org", "007"),
        ("Élève Deux", "two@example.org", "8"),
    ]


@pytest.mark.parametrize(
    "content",
    [
        "one@example.org\ntwo@example.org\n",
        "one@example.org, two@example.org\n",
        "Pupil One <one@example.org>; Pupil Two <TWO@example.org>",
        "name,University email\nA,one@example.org\nB,two@example.org\n",
        "name,Contact\nA,one@example.org\nB,two@example.org\n",
    ],
)
def test_addresses_are_found_however_they_are_headed(researcher, study, content):
    add(researcher, study, content)
    assert sorted(Contact.objects.values_list("email", flat=True)) == ["one@example.org", "two@example.org"]


def test_unused_columns_and_people_with_no_address_are_reported(researcher, study):
    page = add(researcher, study, "name,email,tutor\nA,,x\nB,two@example.org,y\n")
    assert 'Left out these columns: "tutor". 1 cannot be mailed' in page


def test_a_bad_row_adds_nobody_and_a_second_upload_adds_nobody_twice(researcher, study):
    assert "line 3: “two.example.org” is not an email address" in add(
        researcher, study, addresses("a") + "two.example.org"
    )
    assert Contact.objects.count() == 0
    add(researcher, study, addresses("a"))
    assert "Added 1 to the roster. 1 had an address or id that was already there" in add(
        researcher, study, addresses("A", "b")
    )


def test_a_garbled_name_is_warned_of_and_a_later_upload_corrects_it(researcher, study):
    content = "name,email,id\nPaweł Dąb,a@example.org,\nŁucja,,7\nSame,c@example.org,8\nTwice,a@example.org,\n"
    add(researcher, study, content.encode("cp1250"))
    page = soup(researcher.get(f"/studies/{study.pk}/roster/"))
    assert "not Unicode" in page.select_one("#upload-state .warning").text
    assert "not Unicode" not in page.select_one("#upload-state .success").text
    link = link_of("a")
    assert "Corrected 2 names." in add(researcher, study, content)
    assert "Corrected" not in add(researcher, study, content)
    assert list(Contact.objects.order_by("pk").values_list("name", flat=True)) == ["Paweł Dąb", "Łucja", "Same"]
    assert link_of("a") == link


@pytest.mark.parametrize("row", [",a@example.org,1", "Other,b@example.org,1", "Other,a@example.org,2"])
def test_an_empty_name_or_another_persons_row_renames_nobody(researcher, study, row):
    add(researcher, study, "name,email,id\nKept,a@example.org,1\n")
    assert "1 had an address or id" in add(researcher, study, f"name,email,id\n{row}\n")
    assert Contact.objects.get().name == "Kept"


def test_the_audit_trail_tells_a_refused_roster_from_an_accepted_one_and_names_nobody(researcher, study):
    add(researcher, study, addresses("a") + "two.example.org")
    add(researcher, study, addresses("a"))
    roster_jobs.load(RosterUpload.objects.get())
    entries = study.audit_entries.filter(action="uploaded").order_by("pk")
    assert [entry.detail.split(": ")[1] for entry in entries] == [
        "received",
        "refused, and nobody was added",
        "received",
        "accepted, 1 added, 0 names corrected",
    ]


def test_a_table_of_cases_for_a_new_study_is_in_the_audit_trail(researcher, owner):
    study = start(researcher, "table", upload("a,b,c\n1,2,3\n"))
    entries = study.audit_entries.filter(action="uploaded").values_list("actor", "detail")
    assert list(entries) == [(owner.username, "A table of cases: received")]


def test_a_request_for_ten_thousand_links_only_queues_a_job_that_can_run_twice(researcher, study):
    researcher.post(f"/studies/{study.pk}/roster/add/", {"count": 10_000})
    assert Contact.objects.count() == 0
    waiting = RosterUpload.objects.get()
    run_jobs()
    roster_jobs.load(waiting)
    assert Contact.objects.count() == 10_000


def test_a_personal_link_works_when_the_open_link_is_shut_and_a_scanner_starts_nothing(researcher, study, client):
    add(researcher, study, addresses("a"))
    send(researcher, f"/studies/{study.pk}/fielding/", {"link_is_open": None})
    assert "by invitation" in Visitor(study.join_url).text
    for end in ("", "withdraw/", "withdraw/?erase=yes"):
        assert client.get(link_of("a") + end).status_code == client.head(link_of("a") + end).status_code == 200
    assert (Subject.objects.count(), Contact.objects.count()) == (0, 1)
    assert Visitor(link_of("a")).finish().subject.name == "s1"


def test_names_reach_the_roster_file_as_text_and_no_file_of_results(researcher, study):
    add(researcher, study, 'name,email,id\n"=HYPERLINK(1)",secret@example.org,outside77\n')
    Visitor(link_of("secret")).finish()
    run_jobs()
    [row] = csv.DictReader(
        io.StringIO(researcher.get(f"/studies/{study.pk}/roster.csv").getvalue().decode("utf-8-sig"))
    )
    assert (row["name"], row["subject"], row["stage"]) == ("'=HYPERLINK(1)", "s1", "Finished")
    for name in ("answers", "steps", "scores", "rankings"):
        content = researcher.get(f"/studies/{study.pk}/results/people/{name}.csv").getvalue().decode()
        assert "s1" in content
        assert not any(private in content for private in ("HYPERLINK", "secret", "outside77", row["link"][-33:-1]))


def test_with_no_mail_server_the_page_says_so(researcher, study):
    assert "not set up" in add(researcher, study, addresses("a"))
    assert "Mail is not set up" in text_of(ask_for_mail(researcher, study, "invitation"))
    assert not Job.objects.exists()


def test_each_person_is_invited_once_and_reminded_once_a_day_until_they_finish(researcher, study, inbox, time_machine):
    time_machine.move_to(timezone.now().replace(hour=12))
    add(researcher, study, addresses("a", "b"))
    for kind in ("reminder", "invitation", "invitation"):
        ask_for_mail(researcher, study, kind)
        run_jobs()
    assert link_of("a") in inbox.messages[0].get_content()
    Visitor(link_of("a")).finish()
    for days in (0, 0, 1):
        time_machine.shift(timedelta(days=days))
        ask_for_mail(researcher, study, "reminder")
        run_jobs()
    assert inbox.received == [
        ("a@example.org", "Invitation"),
        ("b@example.org", "Invitation"),
        *[("b@example.org", "Reminder")] * 2,
    ]


def test_mail_waits_for_an_unreachable_server_and_for_a_paused_study(researcher, study, inbox, settings):
    add(researcher, study, addresses("a"))
    settings.EMAIL_PORT = free_port()
    ask_for_mail(researcher, study, "invitation")
    while dispatch_due(app):
        pass
    assert "Connection refused" in text_of(researcher.get(f"/studies/{study.pk}/roster/"))
    settings.EMAIL_PORT = inbox.port
    services.set_state(study, "paused")
    researcher.post(f"/studies/{study.pk}/retry-jobs/")
    run_jobs()
    assert inbox.received == []
    services.set_state(study, "open")
    run_jobs()
    assert inbox.received == [("a@example.org", "Invitation")]


def test_a_refusal_is_shown_and_a_message_that_may_have_gone_is_never_sent_again(researcher, study, inbox):
    add(researcher, study, addresses("refused", "cut", "z"))
    ask_for_mail(researcher, study, "invitation")
    while dispatch_due(app):
        pass
    researcher.post(f"/studies/{study.pk}/retry-jobs/")
    run_jobs()
    assert [address for address, _ in inbox.received] == ["cut@example.org", "z@example.org"]
    assert list(Mail.objects.order_by("pk").values_list("state", flat=True)) == ["refused", "uncertain", "sent"]
    assert "No such mailbox" in text_of(researcher.get(f"/studies/{study.pk}/roster/"))


def test_a_server_that_hangs_up_as_it_refuses_costs_the_next_person_nothing(researcher, study, inbox):
    add(researcher, study, addresses("busy", "next"))
    ask_for_mail(researcher, study, "invitation")
    run_jobs()
    assert list(Mail.objects.order_by("pk").values_list("state", flat=True)) == ["refused", "sent"]


def test_everyone_who_ties_for_the_last_prize_is_listed(researcher, study):
    def worse(text):
        return best_companies_first(text)[::-1]

    for key in (worse, best_companies_first, worse, lambda text: "Private" in text):
        Visitor(study.join_url, Client()).rank(key).finish()
    run_jobs()
    rows = soup(researcher.get(f"/studies/{study.pk}/prizes/?places=2")).select("tbody tr")
    assert [(row.select("th, td")[0].text.split(), row.a.text) for row in rows] == [
        (["1"], "s2"),
        (["2", "Tied"], "s1"),
        (["2", "Tied"], "s3"),
    ]
