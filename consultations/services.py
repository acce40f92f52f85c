"""Making and changing knowledge bases. Every change that is accepted becomes a version."""

import json
from collections.abc import Callable

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone

from beliefcore import networks
from beliefcore.errors import InputError
from beliefcore.networks import limits
from beliefcore.networks.examples import EXAMPLES, example
from consultations.models import TITLE_LENGTH, KnowledgeBase, StoredDocument, Version
from consultations.selectors import contents_of, latest_version
from elicitation.models import Subject
from studies.models import secret_token

Document = networks.KnowledgeBase
Change = Callable[[Document], Document]

STARTER = {
    "name": "New knowledge base",
    "tops": ["conclusion"],
    "nodes": {
        "sign": {"label": "A sign", "ask": "Is the sign there?"},
        "conclusion": {
            "label": "The conclusion",
            "link": "evidence",
            "prior": 0.5,
            "from": {"sign": {"if_true": 0.8, "if_false": 0.2}},
        },
    },
}


class StaleError(InputError):
    """The page that was sent no longer shows what is saved."""


def create_knowledge_base(
    owner: User, document: Document, *, origin: str = "", subject: Subject | None = None
) -> KnowledgeBase:
    """Save a document as version 1 of a private knowledge base, or raise `KnowledgeBaseError`.

    `origin` is a sentence that its pages, consultations and transcripts show. With a `subject`, it is erased with them.
    """
    networks.compile_network(document)
    text = _text(document)
    with transaction.atomic():
        knowledge_base = KnowledgeBase.objects.create(
            owner=owner, title=_title(document), origin=origin, subject=subject
        )
        _store(knowledge_base, text, "First version")
    return knowledge_base


def find_or_create(
    owner: User, document: Document, *, origin: str = "", subject: Subject | None = None
) -> KnowledgeBase:
    """For a button that may be pressed twice: an equal knowledge base that was never edited serves again."""
    text = _text(document)
    alike = KnowledgeBase.objects.filter(owner=owner, title=_title(document), origin=origin, subject=subject, latest=1)
    equal = StoredDocument.objects.filter(version__knowledge_base__in=alike, text=text)
    found = alike.filter(versions__in=equal.values("version")).first()
    return found or create_knowledge_base(owner, document, origin=origin, subject=subject)


def document_in(upload: UploadedFile) -> Document:
    """One with no name takes its file's."""
    name = upload.name or "The file"
    document = networks.read(upload.read(limits.BYTES + 1), name)[0]
    return document if document.name else document.model_copy(update={"name": name.rpartition(".")[0] or name})


def copy_of_example(owner: User, name: str) -> KnowledgeBase:
    if name not in EXAMPLES:
        raise InputError(f"Choose one of the examples: {', '.join(EXAMPLES)}.")
    return find_or_create(owner, example(name), origin="Copied from an example that comes with Belieflab.")


def revise(knowledge_base: KnowledgeBase, change: Change, *, seen: int, note: str) -> Version:
    """Apply a change to the version that its author had `seen`. Sending the same change again saves nothing more."""
    document = change(contents_of(version_numbered(knowledge_base, seen)).document)
    networks.compile_network(document)
    text = _text(document)
    with transaction.atomic():
        knowledge_base.refresh_from_db(from_queryset=KnowledgeBase.objects.select_for_update())
        latest = latest_version(knowledge_base)
        if StoredDocument.objects.get(version=latest).text == text:
            return latest
        if latest.number != seen:
            raise StaleError(
                f"Nothing was saved, because version {latest.number} ({latest.note}) was saved after this page was "
                "opened. Saving again replaces that version’s changes to anything on this page, which on the Text tab "
                "is the whole knowledge base. Look at them in another tab first."
            )
        knowledge_base.latest += 1
        knowledge_base.title, knowledge_base.changed_at = _title(document), timezone.now()
        knowledge_base.save()
        return _store(knowledge_base, text, note)


def restore(knowledge_base: KnowledgeBase, number: int, *, seen: int) -> Version:
    earlier = contents_of(version_numbered(knowledge_base, number)).document
    return revise(knowledge_base, lambda _: earlier, seen=seen, note=f"Restored version {number}")


def share_knowledge_base(knowledge_base: KnowledgeBase, is_shared: bool) -> None:
    """Open or close its link, and with it the consultations that visitors began there."""
    knowledge_base.is_shared = is_shared
    knowledge_base.save(update_fields=["is_shared"])


def replace_link(knowledge_base: KnowledgeBase) -> None:
    """Shut its link for good, and make a new one. Visitors' consultations have links of their own, which stay."""
    knowledge_base.token = secret_token()
    knowledge_base.save(update_fields=["token"])


def version_numbered(knowledge_base: KnowledgeBase, number: int) -> Version:
    if not 1 <= number <= knowledge_base.latest:
        raise InputError(f"There is no version {number}. The latest is {knowledge_base.latest}.")
    return knowledge_base.versions.get(number=number)


def _text(document: Document) -> str:
    text = json.dumps(document.to_data(), ensure_ascii=False, separators=(",", ":"))
    # PostgreSQL cannot hold it in a title, or in the name of an answer.
    if "\\u0000" in text:
        raise networks.KnowledgeBaseError((), "a name or text holds a null character. Remove it.")
    if len(text) > limits.BYTES:
        raise networks.KnowledgeBaseError((), f"the knowledge base passes the limit of {limits.MEGABYTES} MB.")
    return text


def _title(document: Document) -> str:
    return document.name.strip()[:TITLE_LENGTH] or "Untitled knowledge base"


def _store(knowledge_base: KnowledgeBase, text: str, note: str) -> Version:
    version = knowledge_base.versions.create(number=knowledge_base.latest, note=note[:TITLE_LENGTH])
    StoredDocument.objects.create(version=version, text=text)
    return version
