"""One of everything that has an address, holding words that must not reach the wrong person."""

import re
from contextlib import contextmanager
from importlib.resources import files

from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.urls import get_resolver

from beliefcore.bayes.reading import FIGURE_1
from beliefcore.lab import Dependence
from beliefcore.networks import KnowledgeBase
from belieflab.api import tokens
from belieflab.api.door import URLCONF
from consultations import consulting
from consultations import services as knowledge
from elicitation import enrolment, hand_ins
from elicitation.models import HandInFile
from elicitation.paper.uploads import upload_answers
from elicitation.services import submit
from results import exclusions
from results.archives.loading import request_load
from results.exports.making import request_export
from results.lab.networks import create_network
from results.lab.runs import start_run
from results.models import Figure
from studies import case_building, password_reset, roster, team
from studies.models import Role
from studies.recruiters import sitting_key
from tests.subjects import Visitor, make_study, run_jobs

PARAMETER = re.compile(r"<\w+:(\w+)>")


def every_route():
    """Those of the pages, and those behind the API's door."""

    def below(patterns, start):
        for each in patterns:
            route = start + str(each.pattern)
            if hasattr(each, "url_patterns"):
                yield from below(each.url_patterns, route)
            elif each.name != "api":
                yield route

    return [*below(get_resolver().url_patterns, ""), *below(get_resolver(URLCONF).url_patterns, "")]


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


class World:
    def __init__(self, owner):
        names = ("viewer", "editor", "outsider")
        self.users = {"owner": owner} | {name: User.objects.create_user(name) for name in names}
        self.tokens = {name: tokens.issue(user, f"Token-of-{name}") for name, user in self.users.items()}
        self.others_study = make_study(self.users["outsider"], waves=[{"size": 66, "hand_in": True}])
        Visitor(self.others_study.join_url).answer()
        self.study = make_study(owner, waves=[{"size": 66, "hand_in": True}])
        self.draft = make_study(owner, launch=False, title="Secret-draft")
        for study in (self.study, self.draft):
            study.memberships.create(user=self.users["viewer"], role=Role.VIEWER)
            study.memberships.create(user=self.users["editor"], role=Role.EDITOR)
        self._add_people()
        self._add_the_rest(owner)
        owned = [f"Secret-{each}" for each in ("base", "question", "network", "run", "archive")]
        links = self.base.token, self.invitation.token, self.private.token, self.private.reading_token
        # By the least standing that may see them.
        self.secrets = {
            "viewer": ["Secret-rule", "Secret-file", "Secret-note", "Secret-reason", "Secret-draft", "Secret-paper"],
            "editor": ["Secret-name", "secret-address", "Secret-cell", self.person.token],
            "owner": [*owned, "Token-of-owner", *links],
        }

    def _add_people(self):
        roster.upload_roster(self.study, _file("roster.csv", "name,email\nSecret-name,secret-address@example.org\n"))
        run_jobs()
        self.contact = self.study.contacts.get()
        visitor = Visitor(self.contact.personal_url, seed=1).go_to("#step textarea")
        visitor.answer(rules="Secret-rule", file=_file("rules.txt", "Secret-file"))
        self.person, self.hand_in = visitor.finish().subject, HandInFile.objects.get().answer
        hand_ins.correct(self.hand_in, "Secret-note")
        exclusions.exclude(self.person, "Secret-reason")
        Visitor(self.study.join_url, seed=2).rank(lambda text: ("Public" in text, "Unionized" in text)).finish()
        self.learner = Visitor(self.study.join_url).go_to("#step textarea").subject
        self.program = enrolment.enrol_automated(self.study)
        submit(self.program, {"step": 0, "consent": "yes"})

    def _add_the_rest(self, owner):
        cohort, base = self.person.cohort, {"name": "Base", "tops": ["sign"], "nodes": {"sign": {"ask": "Is it?"}}}
        self.rerun, self.invitation = exclusions.add_rerun(cohort, [2]), team.invite(self.study, Role.VIEWER)
        self.open_invitation = team.invite(self.others_study, Role.VIEWER)
        self.upload = upload_answers(self.study, _file("Secret-paper.csv", "subject,task,value\ns1,what,1\n"))
        table = (files("studies.builtin") / "credit-66.csv").read_text().replace("private", "Secret-cell")
        case_building.upload_table(self.draft, _file("cases.csv", table))
        self.load = request_load(owner, _file("Secret-archive.zip", "not a zip"))
        self.shared_base = knowledge.create_knowledge_base(owner, KnowledgeBase.from_data(base))
        knowledge.share_knowledge_base(self.shared_base, True)
        base["name"], base["nodes"]["sign"]["ask"] = "Secret-base", "Secret-question?"
        self.base = knowledge.create_knowledge_base(owner, KnowledgeBase.from_data(base))
        self.private = consulting.start(self.base)
        self.network = create_network(owner, FIGURE_1.read_text(), source="figure.bif")
        type(self.network).objects.update(title="Secret-network")
        self.run = start_run(owner, Dependence(trials=2, dependence=(0, 1)), subject="Secret-run")
        run_jobs()
        request_export(cohort, "latex")
        run_jobs()
        self.figure = Figure.objects.filter(cohort=cohort).exclude(svg="").first()

    def parameters(self, route):
        """A real value for each that the route might have. The later patterns are the more particular."""
        uid, reset = password_reset.reset_url(self.users["outsider"]).split("/")[-3:-1]
        values = {
            "study_id": self.study.pk,
            "kind": "people",
            "number": self.person.number,
            "contact_id": self.contact.pk,
            "answer_id": self.hand_in.pk,
            "upload_id": self.upload.pk,
            "member_id": self.study.memberships.get(role=Role.VIEWER).pk,
            "invitation_id": self.invitation.pk,
            "rerun_id": self.rerun.pk,
            "load_id": self.load.pk,
            "knowledge_base_id": self.base.pk,
            "consultation_id": self.private.pk,
            "network_id": self.network.pk,
            "experiment_id": self.run.pk,
            "token_id": tokens.tokens_of(self.users["owner"]).last().pk,
            "name": self.figure.name,
            "code": self.study.code,
            "key": sitting_key(self.study, 1),
            "uidb64": uid,
            "token": self.learner.token,
            "format": "svg",
            "ending": "json",
            "order": "sb-cf",
            "section": "story",
            "page": "exclusions",
            **{"version": 1, "seed": 1, "chart": 0},
        }
        particular = {
            r"/cases|launch|/protocol$": {"study_id": self.draft.pk},
            r"name.\.csv": {"name": "answers"},
            r"/records": {"ending": "csv"},
            r"/(download|exports)/": {"format": "latex"},
            r"^knowledge-bases/": {"number": self.base.pk},
            r"^lab/networks/": {"number": self.network.pk},
            r"^lab/experiments/": {"number": self.run.pk},
            r"^lab/new/": {"name": "noise"},
            r"^ask/": {"token": self.shared_base.token},
            r"^c/": {"token": self.private.token},
            r"^invitation/": {"token": self.open_invitation.token},
            r"^reset/": {"token": reset},
        }
        for pattern, changes in particular.items():
            values |= changes if re.search(pattern, route) else {}
        return values

    def address(self, route, **changes):
        values = self.parameters(route) | changes
        return "/" + PARAMETER.sub(lambda found: str(values[found[1]]), route)


def _file(name, text):
    return SimpleUploadedFile(name, text.encode())
