from dataclasses import replace

import pytest

from assistant.core.errors import ModelError
from assistant.core.settings import Settings
from assistant.dialogue.library import choosing
from assistant.dialogue.selector import Selector
from assistant.inference.loader import open_models
from tests.inference.standins import Hosted, Ollama, serving
from tests.scripted import ScriptedModels


def choose(home, id, models):
    home = replace(home, settings=Settings(dialogue={"selector_model": id}), models=models)
    options = list(Selector(home).library.dialogues.values())[:2]
    return options.index(choosing.choose(home, options, [], [], {}))


def test_the_selector_asks_its_own_model_and_leaves_nothing_in_it(home, models):
    own = ScriptedModels()
    own.chat().scorer = lambda *_: [-9.0, 0.0]
    models.with_chat = {"tiny": own, "the same": models}.get
    assert choose(home, "tiny", models) == 1
    assert (own.chat().cleared, models.chat().side_prompts) == (1, [])
    assert (choose(home, "the same", models), models.chat().cleared) == (0, 0)


def test_it_may_be_another_of_the_servers_models_under_the_same_consent(home, tmp_path):
    with serving(Ollama, Hosted("big:70b"), Hosted("small:1b")) as server:
        server.write = lambda _: "2"
        models = open_models(Settings(models={"server_url": server.url}), tmp_path)
        assert choose(home, "server/small:1b", models) == 1
        for id, reason in {"server/oss:cloud": "server_consent", "nothing-such": "isn't there"}.items():
            with pytest.raises(ModelError, match=rf"dialogue\.selector_model.*{reason}"):
                choose(home, id, models)
    assert [body["model"] for body in server.chats] == ["small:1b"]


def test_a_doubtful_action_is_settled_by_the_selectors_model_if_that_one_passed_the_trials(home, kith, models):
    own = ScriptedModels()
    own.chat().scorer = lambda *_: [-9.0, 0.0]
    models.with_chat, models.skills = {"tiny": own}.get, {"choosing"}
    home = replace(home, settings=Settings(dialogue={"selector_model": "tiny"}))
    assert choosing.confirms(home, "Set a reminder", 0.6, kith._thread) is None
    own.skills = {"choosing"}
    assert choosing.confirms(home, "Set a reminder", 0.6, kith._thread) is False
