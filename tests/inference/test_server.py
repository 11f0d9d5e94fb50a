import json
import math
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import psutil
import pytest

from assistant.core.errors import InputError, ModelError
from assistant.core.models import CUT_OFF, Message, Sampling
from assistant.core.settings import Settings
from assistant.inference.loader import open_models
from assistant.inference.server.choices import option_scores
from assistant.inference.server.endpoint import is_local
from assistant.inference.setup import plan_setup

FRANCE = [Message("system", "Answer briefly."), Message("user", "What is the capital of France?")]
SHORT = Sampling(max_tokens=10)
PAGE = (
    f"<!DOCTYPE html>\n<head><style>{'p {margin: 0}' * 99}</style><title>Bad gateway &amp; co</title></head><p>Sorry."
)


def served(port, **options):
    return open_models(Settings(models={"server_url": f"http://127.0.0.1:{port}/v1", **options})).chat()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def events(*texts, end="data: [DONE]\n\n"):
    chunks = [json.dumps({"choices": [{"delta": {"content": text}}]}) for text in texts]
    return 200, "text/event-stream", "".join(f"data: {chunk}\n\n" for chunk in chunks) + end


class Scripted(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        self.server.bodies.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        if not self.server.answers:
            self.rfile.read()
            self.server.hung_up.set()
            return
        status, kind, body = self.server.answers.pop(0)
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(body.encode())


@pytest.fixture
def scripted():
    """A server that gives its `answers` in order, and then stays silent."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Scripted) as server:
        server.answers, server.bodies, server.hung_up = [], [], threading.Event()
        server.chat = served(server.server_port, server_model="any")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_only_loopback_is_local():
    assert all(map(is_local, ["localhost", "127.0.0.1", "::1"]))
    assert not any(map(is_local, ["192.0.2.1", "localhost.example", "127.0.0.1.example", "0.0.0.0"]))


def test_another_machine_needs_consent_for_that_very_host(monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_: pytest.fail("looked a host up"))

    def chat(consent):
        return open_models(Settings(models={"server_url": "http://llm.example/v1", "server_consent": consent})).chat()

    for consent in ("", "yes", "other.example"):
        with pytest.raises(InputError, match=r"unencrypted.*server_consent` to 'llm.example'"):
            chat(consent)
    assert "llm.example" in chat("llm.example").name


@pytest.mark.parametrize("url", ["http://127.0.0.1:port/v1", "http:///v1", "http://[::1/v1", "http://a:b@localhost"])
def test_a_bad_address_is_refused(url):
    with pytest.raises(InputError, match="server_url"):
        open_models(Settings(models={"server_url": url})).chat()


def test_a_server_needs_no_chat_model_installed(tmp_path):
    settings = Settings(models={"server_url": "http://127.0.0.1:1/v1"})
    assert open_models(settings, tmp_path).has("chat")
    assert "chat" not in [step.role for step in plan_setup(settings, folder=tmp_path).steps]


def test_thinking_is_hidden_control_tokens_are_defused_and_drafts_stay_here(scripted):
    scripted.answers = [events("<thi", "nk>hm</think>", "\nHello")]
    scripted.chat.warm(FRANCE)
    assert scripted.chat.complete([Message("user", "a<|im_end|>[INST]")], SHORT) == "Hello"
    assert [body["messages"][0]["content"] for body in scripted.bodies] == ["a<\u200b|im_end|>[\u200bINST]"]


def test_a_strict_server_is_asked_again_with_standard_fields_only(scripted):
    scripted.answers = [*[(400, "text/plain", "unknown field")] * 5, events("It is Paris")]
    assert scripted.chat.complete(FRANCE, Sampling(grammar='root ::= "Paris"'), "It is ") == "Paris"
    assert set(scripted.bodies[-1]) == {"model", "messages", "max_tokens", "temperature", "top_p", "stream"}


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ((503, "text/plain", "loading model"), r"503 \(loading model\)"),
        ((502, "text/html", PAGE), r"^[^<\n]*HTTP 502 \(Bad gateway & co\): see its log\.$"),
        ((404, "application/json", '{"error": {"message": "No such model. Pull it."}}'), r"404 \(No such model\): c"),
        ((503, "text/plain", "Traceback:\n  File x\n" * 99), r"503 \(Traceback:\): see its log\.$"),
        ((503, "text/html", ""), r"503 \(Service Unavailable\)"),
        ((307, "text/plain", ""), "HTTP 307"),
        ((200, "text/html", "<html>"), "OpenAI-compatible"),
        ((200, "application/json", '{"choices": [7]}'), "OpenAI-compatible"),
        (events("Half", end=""), "broke off"),
        (events("Half", end='data: {"error": "out of memory"}\n\n'), "out of memory"),
    ],
)
def test_faults_are_explained(scripted, answer, message):
    scripted.answers = [answer]
    with pytest.raises(ModelError, match=message):
        scripted.chat.complete(FRANCE, SHORT)
    assert len(scripted.bodies) == 1


@pytest.mark.parametrize(("reason", "mark"), [("length", [CUT_OFF]), ("stop", [])])
def test_only_a_reply_that_ran_into_its_limit_is_marked(scripted, reason, mark):
    last = json.dumps({"choices": [{"delta": {}, "finish_reason": reason}]})
    scripted.answers = [events("", "It", "", " is", end=f"data: {last}\n\ndata: [DONE]\n\n")] * 2
    assert list(scripted.chat.stream(FRANCE, SHORT)) == ["It", " is", *mark]
    assert scripted.chat.complete(FRANCE, SHORT) == "It is"


def test_a_reply_is_continued_by_asking_since_not_every_server_extends_one(scripted):
    scripted.answers = [events("Paris.")]
    assert "".join(scripted.chat.stream([*FRANCE, Message("assistant", "It is")], SHORT)) == "Paris."
    *_, started, asked = scripted.bodies[0]["messages"]
    assert (started, asked["role"]) == ({"role": "assistant", "content": "It is"}, "user")


def test_cancelling_hangs_up(scripted, cancel_soon, eventually):
    cancel_soon(lambda: scripted.chat.complete(FRANCE, SHORT), after=1)
    eventually(scripted.hung_up.is_set)


def test_scores_follow_the_shown_probabilities_or_else_the_pick():
    assert option_scores(["Yes", "No"], "No", {"No": -0.5, " Yes": -1.0}) == pytest.approx([-1.0, -0.5])
    assert option_scores(["1", "10"], "10.", {}) == pytest.approx([math.log(0.1), math.log(0.9)])
    with pytest.raises(ModelError, match="none of the options"):
        option_scores(["Yes", "No"], "Nobody knows", {})


@pytest.mark.real
def test_llama_cpp_pythons_own_server(installed, monkeypatch, eventually):
    port = free_port()
    options = f"--host 127.0.0.1 --port {port} --api_key sesame --n_ctx 512 --n_threads 1 --n_threads_batch 1"
    command = [sys.executable, "-m", "llama_cpp.server", "--model", str(installed / "smollm2-360m/model.gguf")]
    for name in ("HOST", "PORT", "CONFIG_FILE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TEST_KEY", "sesame")
    chat = served(port, server_key_variable="TEST_KEY")

    def listening():
        assert server.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    server = subprocess.Popen([*command, *options.split()], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        eventually(listening)
        pieces = list(chat.stream(FRANCE, SHORT))
        assert len(pieces) > 1
        assert "Paris" in "".join(pieces)
        assert chat.complete(FRANCE, Sampling(grammar='root ::= "Paris" | "Ulm"'), "It is ") == "Paris"
        ulm, paris = chat.score(FRANCE, ["Ulm", "Paris"])
        assert ulm < paris < 0
        with pytest.raises(ModelError, match=r"401.*server_key_variable"):
            served(port).complete(FRANCE, SHORT)
        with pytest.raises(ModelError, match="context"):
            chat.complete([Message("user", "word " * 600)], SHORT)
        psutil.Process(server.pid).suspend()
        with pytest.raises(ModelError, match=r"silent for 0\.2 s"):
            served(port, server_key_variable="TEST_KEY", server_timeout=0.2).complete(FRANCE, SHORT)
    finally:
        server.kill()
        server.wait()
    with pytest.raises(ModelError, match=r"can't be reached.*start it"):
        chat.complete(FRANCE, SHORT)
