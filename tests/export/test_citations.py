"""An imported entry's citations are checked, since a later edit or erasure acts on them."""

import json

import pytest

from tests.by_post import exported, resealed
from tests.export.test_campaigns import mid_conflict, refusal


@pytest.mark.parametrize(("place", "value"), [(0, -1), (1, 10**6), (2, 999_000), (3, "bold"), (4, 77)])
def test_a_citation_that_does_not_fit_is_refused(place, value):
    campaign = json.loads(exported(mid_conflict()))
    entry = next(each for record in campaign["log"] for each in record.get("told", ()) if "citations" in each)
    entry["citations"][0][place] = value
    assert "shows words" in refusal(resealed(campaign))
