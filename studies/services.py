"""A study's life: made, edited, launched, paused, closed, deleted."""

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from beliefcore.errors import InputError
from studies import audit, case_building, mail, versions
from studies.case_set import CaseSet, Shown, draw_training
from studies.deleting import delete_in_batches
from studies.models import DRAFT_VERSION, Membership, Role, StoredCases, Study
from studies.protocol import Protocol
from studies.readiness import obstacles
from studies.recipes import Generate
from studies.selectors import case_base_of, case_set_of, design_of, origin_of
from studies.starters import blank_protocol


@transaction.atomic
def create_study(owner: User | None, protocol: Protocol, case_set: CaseSet | None, *, is_demo: bool = False) -> Study:
    """A study with no owner goes to the first account that is made."""
    study = Study.objects.create(is_demo=is_demo)
    versions.store_draft(study, protocol)
    if case_set:
        StoredCases.objects.create(study=study, **case_set.model_dump(mode="json"))
    if owner:
        Membership.objects.create(study=study, user=owner, role=Role.OWNER)
    audit.record(study, audit.Action.CREATED)
    return study


@transaction.atomic
def create_generated_study(owner: User, title: str) -> Study:
    study = create_study(owner, blank_protocol(title), None)
    case_building.request_cases(study, Generate(seed=case_building.new_seed()))
    return study


def clone(study: Study, owner: User) -> Study:
    protocol = design_of(study).protocol
    return create_study(
        owner, protocol.model_copy(update={"title": f"{protocol.title[:290]} (copy)"}), case_set_of(study)
    )


@transaction.atomic
def save_protocol(study: Study, protocol: Protocol) -> None:
    """Change a draft, keeping its cases in step, or fix a launched study's wording."""
    versions.lock(study)
    design, origin = design_of(study), origin_of(study)
    before = design.protocol
    if protocol == before:
        return
    changed = ", ".join(name for name, value in protocol if value != getattr(before, name))
    if not study.is_draft:
        versions.store_wording_fix(study, before, protocol)
        audit.record(study, audit.Action.EDITED, f"Version {study.version}: {changed}")
        return
    versions.store_draft(study, protocol)
    audit.record(study, audit.Action.EDITED, f"The draft: {changed}")
    if protocol.shape != before.shape:
        if origin and origin.kind == "imported":
            raise InputError("The attributes and levels come from your table. Change them on the Cases page.")
        StoredCases.objects.filter(study=study).delete()
        case_building.request_cases(study, Generate(seed=origin.seed if origin else case_building.new_seed()))
    elif origin and (protocol.training_size, protocol.balanced_training) != (
        before.training_size,
        before.balanced_training,
    ):
        training = draw_training(protocol, case_base_of(study), origin.seed)
        shown = Shown(profiles=design.shown.profiles, training=training.tolist())
        StoredCases.objects.filter(study=study).update(shown=shown.model_dump(mode="json"))


@transaction.atomic
def launch(study: Study) -> None:
    """Freeze the protocol as version 1, and open the join link."""
    versions.lock(study)
    if not study.is_draft:
        raise InputError("This study has already been launched.")
    if found := obstacles(study):
        raise InputError(" ".join(found))
    study.state, study.version, study.launched_at = Study.State.OPEN, 1, timezone.now()
    study.save(update_fields=["state", "version", "launched_at"])
    study.versions.filter(number=DRAFT_VERSION).update(number=1, created_at=study.launched_at)
    case_building.discard_source(study)
    audit.record(study, audit.Action.LAUNCHED)


@transaction.atomic
def set_state(study: Study, state: str) -> None:
    versions.lock(study)
    if study.is_draft or state not in (Study.State.OPEN, Study.State.PAUSED, Study.State.CLOSED):
        raise InputError("Only a launched study can be opened, paused or closed.")
    study.state = state
    study.save(update_fields=["state"])
    audit.record(study, audit.Action.FIELDING, f"The study is {state}")
    if state == Study.State.OPEN:
        mail.send_due_soon(study)


def delete_study(study: Study) -> None:
    """If it is cut short, asking again deletes the rest."""
    if study.state in (Study.State.OPEN, Study.State.PAUSED):
        raise InputError("Close the study before you delete it.")
    for cohort in study.cohorts.all():
        delete_in_batches(cohort.subjects.all())
    delete_in_batches(study.contacts.all(), 200)
    with transaction.atomic():
        case_building.discard_source(study)
        study.delete()
