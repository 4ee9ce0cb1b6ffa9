import pytest


@pytest.fixture(autouse=True)
def hasty_solver(monkeypatch):
    """Random play needs a starting number, not a good one. The budget is work, so a seed still plays one game."""
    monkeypatch.setattr("diceless.games.dharma.rules.difficulty._MOST_CHECKS", 50)
    monkeypatch.setattr("diceless.games.dharma.rules.difficulty._WORK", 100_000)
    monkeypatch.setattr("diceless.games.dharma.solver.simulate._UNTIMED_WORK", 0)
