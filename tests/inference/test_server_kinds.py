"""Ollama's and LM Studio's ways, against stand-ins."""

import json

import pytest

from assistant.core.errors import InputError, ModelError
from assistant.core.models import Message, Sampling
from assistant.core.settings import Settings
from assistant.core.settings.models import ModelSettings
from assistant.inference.report import report_models
from assistant.inference.server.chat import ServerChat
from tests.inference.standins import Hosted, LmStudio, Ollama, StandIn, serving

ASKED = [Message("system", "Be brief."), Message("user", "My PIN is 4411.")]
SHORT = Sampling(max_tokens=20)
BOTH = pytest.mark.parametrize("kind", [Ollama, LmStudio])
CLOUD = "https://ollama.com:443"


def chat_with(server, **options):
    return ServerChat(ModelSettings(server_url=server.url, **options))


@BOTH
def test_thinking_is_switched_off_and_the_doctor_is_content(kind, tmp_path):
    with serving(kind, Hosted("qwen3:14b", thinks="by default")) as server:
        server.write = lambda _: "Paris, green, Tuesday"
        settings = Settings(models={"server_url": server.url, "server_model": "qwen3:14b"})
        report = report_models(settings, folder=tmp_path)[0]
    assert (report.status, report.model) == ("ok", "qwen3:14b")
    assert [body["reasoning_effort"] for body in server.chats] == ["none"] * 3


@BOTH
def test_a_model_that_must_think_is_given_room_from_then_on(kind):
    with serving(kind, Hosted("oss:20b", thinks="always")) as server:
        chat = chat_with(server)
        assert "".join(chat.stream(ASKED, SHORT)) == chat.complete(ASKED, SHORT) == "Hello from oss:20b."
        server.write = lambda _: '{"answer": "No"}'
        assert chat_with(server).complete(ASKED, Sampling(grammar='root ::= "Yes" | "No"')) == "No"
    assert [body["reasoning_effort"] for body in server.chats] == ["none", "low", "low", "none", "low"]


@BOTH
@pytest.mark.parametrize(
    "call",
    [
        lambda chat: list(chat.stream(ASKED, SHORT)),
        lambda chat: chat.complete(ASKED, Sampling(grammar="root ::= [a-z]+"), "It is "),
        lambda chat: chat.score(ASKED, ["Yes", "No"]),
    ],
)
def test_a_reply_that_is_all_reasoning_is_an_error_with_a_mend(kind, call):
    with serving(kind, Hosted("r1:8b", thinks="without end")) as server:
        with pytest.raises(ModelError, match=r"whole reply thinking: turn its thinking off.*kith models use"):
            call(chat_with(server))
        assert len(server.chats) == 2


def test_a_server_that_refuses_the_switch_keeps_the_schema():
    with serving(Ollama, Hosted("old:1b")) as server:
        server.efforts, server.write = ("low", "medium", "high"), lambda _: '{"answer": "No"}'
        assert chat_with(server).complete(ASKED, Sampling(grammar='root ::= "Yes" | "No"')) == "No"
    assert ["response_format" in body for body in server.chats] == [True, True]


@pytest.mark.parametrize("kind", [Ollama, LmStudio, StandIn])
def test_the_default_is_never_an_embedder(kind):
    with serving(kind, Hosted("bge:m3", embeds=True), Hosted("llama:3b"), Hosted("e5:s", embeds=True)) as server:
        assert chat_with(server).complete(ASKED, SHORT) == "Hello from llama:3b."
    assert [body["model"] for body in server.chats if "4411" in json.dumps(body)] == ["llama:3b"]


def test_the_default_is_a_loaded_model_if_there_is_one():
    with serving(LmStudio, Hosted("huge"), Hosted("ready", loaded=True)) as server:
        assert chat_with(server).served_name().startswith("ready at ")


@BOTH
def test_an_embedder_is_refused_by_name_and_alone_is_no_default(kind):
    with serving(kind, Hosted("bge:m3", embeds=True)) as server:
        with pytest.raises(InputError, match="'bge:m3' can't chat"):
            chat_with(server, server_model="bge:m3").complete(ASKED, SHORT)
        with pytest.raises(ModelError, match="lists no chat model"):
            chat_with(server).complete(ASKED, SHORT)
    assert not server.chats


@pytest.mark.parametrize("name", ["mine:latest", "mine", "MINE", "library/mine", "oss:120b-cloud", "glm:CLOUD"])
def test_a_relayed_model_is_sent_nothing_without_consent_for_its_host(name):
    with serving(Ollama, Hosted("mine:latest", remote_host=CLOUD), Hosted("llama:3b")) as server:
        for consent in ("", "localhost", "127.0.0.1"):
            with pytest.raises(InputError, match=r"relays .* to ollama\.com.*server_consent` to '.*ollama\.com'"):
                chat_with(server, server_model=name, server_consent=consent).complete(ASKED, SHORT)
        assert not server.chats
        assert chat_with(server, server_model=name, server_consent="nas, ollama.com").complete(ASKED, SHORT)


def test_a_relayed_model_is_never_the_default_even_with_consent():
    with serving(Ollama, Hosted("mine:latest", remote_host=CLOUD), Hosted("a:cloud"), Hosted("cloud:3b")) as server:
        assert chat_with(server, server_consent="ollama.com").complete(ASKED, SHORT) == "Hello from cloud:3b."


def test_nothing_is_sent_while_the_server_cannot_say_what_it_relays():
    with serving(Ollama, Hosted("mine:latest", remote_host=CLOUD)) as server:
        server.broken = True
        with pytest.raises(ModelError, match="manifests can't be read"):
            chat_with(server, server_model="mine").complete(ASKED, SHORT)
    assert not server.chats


@pytest.mark.parametrize(("kind", "thinks"), [(Ollama, "by default"), (LmStudio, "in the schema")])
def test_a_grammar_goes_as_a_schema_with_the_examples_in_its_form(kind, thinks):
    talk = [*ASKED, Message("assistant", "One.\nTwo."), Message("user", "More")]
    with serving(kind, Hosted("qwen:4b", thinks=thinks)) as server:
        server.write = lambda _: '{"answer": ["Three.", "Four."]}'
        written = chat_with(server).complete(talk, Sampling(grammar='root ::= [A-Za-z.]+ ("\\n" [A-Za-z.]+)*'))
    (body,) = server.chats
    assert written == "Three.\nFour."
    assert body["response_format"]["json_schema"]["schema"]["properties"]["answer"]["type"] == "array"
    assert json.loads(body["messages"][2]["content"]) == {"answer": ["One.", "Two."]}
    assert body["messages"][3]["content"] == "More"


def test_a_model_that_names_no_option_is_held_to_them():
    with serving(Ollama, Hosted("chatty:1b")) as server:
        server.write = lambda body: '{"answer": "No"}' if "response_format" in body else "Well"
        yes, no = chat_with(server).score(ASKED, ["Yes", "No"])
    assert yes < no
