"""No list makes a query for each of its rows."""

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from belieflab.api import tokens
from belieflab.api.schema import openapi_schema
from consultations import consulting, services
from consultations.selectors import contents_of, latest_version
from jobs.queue import enqueue
from results import exclusions
from results.lab.derivations import request_rules
from results.lab.inputs import source_of
from studies import roster, team
from studies.models import Mail, Role
from studies.selectors import design_of
from studies.services import save_protocol
from tests.access.world import World
from tests.api.bodies import sound_bodies
from tests.api.calling import Caller
from tests.subjects import run_jobs


def add_a_second_of_everything(world):
    study, owner, posed = world.study, world.users["owner"], sound_bodies(world)["make_a_study_from_a_network"]
    tokens.issue(owner, "Second")
    team.invite(study, Role.EDITOR)
    roster.add_unnamed_places(study, 2)
    exclusions.add_rerun(world.person.cohort, [1])
    save_protocol(study, design_of(study).protocol.model_copy(update={"title": "Reworded"}))
    document = contents_of(latest_version(world.base)).document
    data = document.to_data()
    data["nodes"]["other"] = {"ask": "And this?"}
    services.revise(world.base, lambda _: type(document).from_data(data), seen=1, note="Second")
    world.base.refresh_from_db()
    world.private = consulting.start(world.base)
    for is_layered in (True, False):
        source = source_of(world.network, posed["hypothesis"], posed["findings"])
        request_rules(world.network, source, is_layered=is_layered, reading="mycin")
    run_jobs()
    for row in (world.network, world.run, world.upload):
        twin = type(row).objects.get(pk=row.pk)
        twin.pk = None
        twin.save()
    for purpose in ("first", "second"):
        Mail.objects.create(contact=world.contact, purpose=purpose, due_at=timezone.now())
        enqueue(purpose, topic=study.topic)


def test_each_list_takes_as_many_queries_for_all_its_rows_as_for_one(owner, subtests):
    world = World(owner)
    add_a_second_of_everything(world)
    api = Caller(world.tokens["owner"])

    def read(route, page_size):
        address = route.format(**world.parameters(route)).removeprefix("/api/v1/")
        with CaptureQueriesContext(connection) as queries:
            rows = api.listed(f"{address}?page_size={page_size}")
        return len(rows), len(queries)

    paths = openapi_schema()["paths"]
    lists = [route for route in paths if "page_size" in str(paths[route].get("get", {}).get("parameters"))]
    assert len(lists) > 20
    for route in lists:
        with subtests.test(route):
            read(route, 1)  # To fill the caches.
            (_, for_one), (rows, for_all) = read(route, 1), read(route, 1000)
            assert rows > 1
            # A study has at most four cohorts, and each one's stages are counted by a query.
            assert for_all - (rows - 1) * route.endswith("/cohorts") == for_one <= 10
