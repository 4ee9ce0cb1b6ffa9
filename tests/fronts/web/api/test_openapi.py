"""Schemathesis sends what the OpenAPI document describes, and what it does not, to a table of each game."""

import pytest
import schemathesis
from hypothesis import given, settings
from hypothesis.strategies import one_of
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from diceless import games
from tests.servers import Client
from tests.support import Sitting


@pytest.mark.parametrize("game", games.NAMES)
def test_every_answer_is_as_documented_and_none_is_a_500(server, file, game):
    t = Sitting(game, db=file, name=f"fuzz-{game}", sample=True)
    t.play("gm> next")
    gm, statuses = Client(server, t, "gm"), set()
    schema = schemathesis.openapi.from_dict(server.http.get("/api/openapi.json").json())
    operations = [found.ok() for found in schema.get_all_operations()]
    fixed = {"path_parameters": {"table": t.name}}
    cases = [each.as_strategy(mode, **fixed) for each in operations for mode in schemathesis.GenerationMode]

    @settings(max_examples=40)
    @given(one_of(cases))
    def send(case):
        response = case.call(base_url=server.url, headers=gm.headers)
        statuses.add(response.status_code)
        assert response.status_code < 500
        case.validate_response(response, checks=[status_code_conformance, response_schema_conformance])

    send()
    assert {200, 422} <= statuses
