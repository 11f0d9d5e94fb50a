import shutil

import pytest

from assistant.evaluation.routing import DATA
from tests.selecting import step


@pytest.fixture
def models(models):
    models.reads_any_request = True
    return models


@pytest.fixture
def talk(kith):
    """Say each message in turn, and return the last move. The chat model is left out."""
    return lambda *messages: [step(kith, message) for message in messages][-1]


@pytest.fixture
def library(home):
    """The home, with the example journal and restaurant service."""
    shutil.copytree(DATA / "library", home.folder, dirs_exist_ok=True)
    return home.folder
