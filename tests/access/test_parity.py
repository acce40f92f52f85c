"""A new page must say how a program does the same."""

import re
from pathlib import Path

import pytest

from belieflab.api.schema import openapi_schema
from tests.access.test_walk import API, spelt_out
from tests.access.world import PARAMETER, every_route

pytestmark = pytest.mark.database_independent


def read_counterparts():
    text = re.sub(r"\n +", " ", Path(__file__).with_name("parity.txt").read_text())
    lines = [line.split() for line in text.splitlines() if line and not line.startswith("#")]
    return {spelt_out(route, "pages"): words for route, *words in lines}


def test_every_page_has_operations_in_the_schema_or_a_reason_for_none():
    pages = {PARAMETER.sub(r"<\1>", route) for route in every_route() if not route.startswith(API)}
    operations = {each["operationId"] for path in openapi_schema()["paths"].values() for each in path.values()}
    counterparts = read_counterparts()

    assert set(counterparts) == pages, "tests/access/parity.txt must name each page's counterpart in the API"
    for page, words in counterparts.items():
        if words[:1] == ["none:"]:
            assert words[1:], f"{page} needs a reason"
        else:
            assert words, f"{page} needs operations, or a reason"
            assert set(words) <= operations, page


def test_every_address_of_the_api_is_in_the_schema():
    routes = {"/" + PARAMETER.sub(r"{\1}", route) for route in every_route() if route.startswith(API)}
    reference = {f"/{API}{name}" for name in ("", "openapi.json", "swagger-ui-bundle.js", "swagger-ui.css")}

    assert routes - reference == set(openapi_schema()["paths"])
