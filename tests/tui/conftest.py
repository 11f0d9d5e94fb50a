from functools import partial

import pytest

from assistant.core.settings import Settings
from tests.tui.driving import using


@pytest.fixture
def home(tmp_path, models, clock):
    """Jobs run only when asked, and Kith opens no topics, so that the screen holds still."""
    from assistant.memory.home import Home

    settings = Settings(jobs={"idle_seconds": 3600, "on_battery": True}, dialogue={"open_topics": False})
    return Home.open(tmp_path / "home", settings, models, clock)


@pytest.fixture
def use(kith, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    return partial(using, lambda: kith)


@pytest.fixture
def chat(models):
    return models.chat()
