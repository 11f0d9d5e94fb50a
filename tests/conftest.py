import os
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import HealthCheck, settings

from tests.scripted import ScriptedModels

settings.register_profile(
    "kith", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("kith")


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the tests marked slow")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--slow"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


@pytest.fixture(autouse=True, scope="session")
def _never_the_real_home(tmp_path_factory):
    os.environ["KITH_HOME"] = str(tmp_path_factory.mktemp("default-home"))
    os.environ["KITH_PRESET"] = "small"


class Clock:
    """Moves a second at each look, so that no two events share a time. Set `time`, or `advance` it."""

    def __init__(self):
        self.time = datetime(2026, 3, 10, 12, tzinfo=UTC)

    def __call__(self):
        self.time += timedelta(seconds=1)
        return self.time

    def advance(self, **span):
        self.time += timedelta(**span)


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def models():
    return ScriptedModels()


@pytest.fixture
def home(tmp_path, models, clock):
    """A real store with scripted models, below the level of `Assistant`."""
    from assistant.core.settings import Settings
    from assistant.memory.home import Home

    return Home.open(tmp_path / "home", Settings(), models, clock)


@pytest.fixture
def kith(home):
    """An `Assistant` over `home`."""
    from assistant import Assistant

    with Assistant(home) as opened:
        yield opened


@pytest.fixture
def real_kith(tmp_path):
    """An `Assistant` with the small preset's models, decoding greedily so that runs repeat. Mark the test `real`."""
    from assistant import Assistant

    with Assistant.open(tmp_path / "real-home", settings={"chat.temperature": 0}) as opened:
        yield opened
