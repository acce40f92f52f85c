from datetime import timedelta

from django.test import Client

from studies import team
from studies.models import Role, Study
from tests.studies.designing import edit
from tests.subjects import Visitor, soup, text_of

ACCOUNT = {"username": "colleague", "password1": "another long phrase", "password2": "another long phrase"}


def test_an_invitation_makes_one_account_with_its_role(researcher, study, client):
    researcher.post(f"/studies/{study.pk}/team/", {"invite": Role.VIEWER})
    link = study.invitations.get().url
    assert client.get(link).status_code == 200
    assert study.title in text_of(client.post(link, ACCOUNT, follow=True))
    assert client.post(f"/studies/{study.pk}/state/", {"state": "closed"}).status_code == 403
    assert Client().post(link, ACCOUNT | {"username": "second"}).status_code == 404

    member = study.memberships.get(user__username="colleague")
    researcher.post(f"/studies/{study.pk}/team/", {"member": member.pk, "role": Role.EDITOR})
    assert client.post(f"/studies/{study.pk}/state/", {"state": "closed"}).status_code == 302
    researcher.post(f"/studies/{study.pk}/team/", {"member": member.pk})
    assert client.get(f"/studies/{study.pk}/").status_code == 404


def test_a_member_who_opens_an_invitation_is_told_that_it_stays_unused(researcher, study, client):
    link = team.invite(study, Role.EDITOR).url
    assert "still unused" in text_of(page := researcher.get(link))
    assert not soup(page).select("main form")
    assert "still unused" not in text_of(client.get(link))


def test_an_invitation_lapses_or_is_revoked(researcher, study, client, time_machine):
    revoked, lapsed = team.invite(study, Role.EDITOR), team.invite(study, Role.EDITOR)
    researcher.post(f"/studies/{study.pk}/team/", {"revoke": revoked.pk})
    assert [client.get(each.url).status_code for each in (revoked, lapsed)] == [404, 200]
    time_machine.move_to(lapsed.created_at + timedelta(days=15))
    assert client.get(lapsed.url).status_code == 404


def test_nobody_is_made_an_owner_and_the_owner_cannot_be_removed(researcher, study):
    url, own = f"/studies/{study.pk}/team/", study.memberships.get()
    assert "editors and viewers" in text_of(researcher.post(url, {"invite": Role.OWNER}, follow=True))
    assert "not an editor or a viewer" in text_of(researcher.post(url, {"member": own.pk}, follow=True))
    assert (study.invitations.count(), study.memberships.get().role) == (0, Role.OWNER)


def test_the_audit_trail_says_who_launched_edited_exported_and_erased(researcher):
    researcher.post("/studies/new/", {"start": "credit"})
    study = Study.objects.get()
    edit(researcher, study, "story", {"noun": "firm"})
    researcher.post(f"/studies/{study.pk}/launch/")
    edit(researcher, study, "story", {"title": "Firms"})
    first, _ = Visitor(study.join_url).finish(), Visitor(study.join_url).finish()
    researcher.get(f"/studies/{study.pk}/roster.csv")
    first.client.post(f"{first.url}withdraw/", {"erase": "yes"})
    researcher.post(f"/studies/{study.pk}/subjects/people/2/erase/", {"erase": "yes"})

    rows = soup(researcher.get(f"/studies/{study.pk}/audit/")).select("tbody tr")
    assert [[cell.text for cell in row.select("td")] for row in reversed(rows)] == [
        ["owner", "Created", ""],
        ["owner", "Edited", "The draft: noun"],
        ["owner", "Launched", ""],
        ["owner", "Edited", "Version 2: title"],
        ["owner", "Exported", "The roster"],
        ["The subject", "Erased", "Subject 1 of the people"],
        ["owner", "Erased", "Subject 2 of the people"],
    ]
