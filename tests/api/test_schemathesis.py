"""Requests made up from the schema, both to fit it and to break it. BELIEFLAB_EXAMPLES sets how many of each."""

import json
import os
from collections import Counter

import pytest
import schemathesis
from django.core import signals
from django.core.handlers.wsgi import WSGIHandler
from django.db import close_old_connections
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode, checks

from belieflab.api.policies import Pace
from tests.access.world import World, undone
from tests.api.bodies import sound_bodies
from tests.parsers.damage import altered, seeded

SEEDED = settings(seeded, max_examples=int(os.environ.get("BELIEFLAB_EXAMPLES", "4")), phases=[Phase.generate])
CHECKS = [
    checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


@pytest.fixture
def world(owner):
    return World(owner)


@pytest.fixture
def schema(world):
    """As Django's own client does, it keeps the test's transaction open between requests."""
    for signal in (signals.request_started, signals.request_finished):
        signal.disconnect(close_old_connections)
    yield schemathesis.openapi.from_wsgi("/api/v1/openapi.json", WSGIHandler())
    for signal in (signals.request_started, signals.request_finished):
        signal.connect(close_old_connections)


def statuses_of(operation, world, sound):
    """With a `sound` body, that is sent too, whole and damaged."""
    real, statuses = world.parameters(operation.path), Counter()
    key = world.program.token if operation.path.startswith("/api/v1/step") else world.tokens["owner"]
    fixed = {
        "path_parameters": {each.name: real[each.name] for each in operation.path_parameters},
        "headers": {"Authorization": f"Bearer {key}"},
    }

    def call(case):
        Pace.cache.clear()
        case.path_parameters = fixed["path_parameters"]
        with undone():
            response = case.call(headers=fixed["headers"])
        statuses[response.status_code] += 1
        case.validate_response(response, checks=CHECKS)

    def with_body(body):
        return operation.Case(body=json.dumps(body).encode(), media_type="application/json", **fixed)

    modes = GenerationMode if operation.body or operation.query else [GenerationMode.POSITIVE]
    SEEDED(given(st.one_of(operation.as_strategy(generation_mode=mode, **fixed) for mode in modes))(call))()
    if sound:
        call(with_body(sound))
        assert min(statuses) < 300
        SEEDED(given(altered(sound).map(with_body))(call))()
    return statuses


def test_no_request_crashes_and_every_reply_fits_the_schema(schema, world, subtests):
    bodies, total = sound_bodies(world), Counter()
    schema.validate()

    for operation in (each.ok() for each in schema.get_all_operations()):
        with subtests.test(operation.label):
            total += (
                statuses := statuses_of(operation, world, bodies.pop(operation.definition.raw["operationId"], None))
            )
            # It reached the real thing.
            assert set(statuses) - {401, 403, 404, 405}

    assert not bodies
    print(total)
