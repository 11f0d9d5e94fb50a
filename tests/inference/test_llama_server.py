"""Against llama.cpp's own `llama-server`, whose constrained decoding is also Ollama's and LM Studio's."""

import http.client
import json
import os
import re
import shutil
import socket
import subprocess
import time
from contextlib import closing, contextmanager, suppress

import pytest

from assistant.core.errors import ModelError
from assistant.core.models import CUT_OFF, Message, Sampling
from assistant.core.settings.models import ModelSettings
from assistant.inference.selfcheck import check_model
from assistant.inference.server.chat import ServerChat
from tests.inference.standins import Hosted, Ollama, serving
from tests.inference.tiny import write_tiny

PROGRAM = os.environ.get("LLAMA_SERVER") or shutil.which("llama-server")
pytestmark = pytest.mark.skipif(not PROGRAM, reason="llama-server is not on the path, nor named in LLAMA_SERVER")

FRANCE = [Message("system", "Answer briefly."), Message("user", "What is the capital of France?")]


def fetch(port, path, body=None):
    with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("POST" if body else "GET", path, body and json.dumps(body))
        return json.load(connection.getresponse())


@contextmanager
def llama_server(model, window):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --ctx-size {window} --threads 1 --parallel 1 --no-warmup --offline"
    command = [PROGRAM, "--model", model, *options.split()]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            health = {}
            while health.get("status") != "ok":
                assert server.poll() is None
                time.sleep(0.05)
                with suppress(ConnectionError):
                    health = fetch(port, "/health")
            yield port
        finally:
            server.kill()


@pytest.mark.real
def test_a_real_model_chats_keeps_to_a_grammar_and_is_scored(installed):
    with llama_server(installed / "smollm2-360m/model.gguf", 256) as port:
        chat = ServerChat(ModelSettings(server_url=f"http://127.0.0.1:{port}"))
        pieces = list(chat.stream(FRANCE, Sampling(max_tokens=3)))
        assert (len(pieces), pieces[-1], chat.model.takes_grammar) == (4, CUT_OFF, True)
        assert "known answers" in check_model("chat", chat)
        assert chat.complete(FRANCE, Sampling(grammar='root ::= "Paris" | "Ulm"'), "It is ") == "Paris"
        ulm, paris = chat.score(FRANCE, ["Ulm", "Paris"])
        assert ulm < paris < 0
        with pytest.raises(ModelError, match=r"HTTP 400 \([^{]*context size[^{]*\): "):
            chat.complete([Message("user", "word " * 300)], Sampling())


@pytest.fixture(scope="module")
def through_ollama(tmp_path_factory):
    """Random weights behind a stand-in that passes on no grammar: whatever is right is the schema's doing."""
    model = write_tiny(tmp_path_factory.mktemp("served") / "random.gguf")
    with llama_server(model, 4096) as port, serving(Ollama, Hosted("random:1k")) as server:

        def write(body):
            # Bytes outside ASCII are kept out, since random ones are not UTF-8.
            bias = [[token, False] for token in range(9 + 127, 9 + 256)]
            answer = fetch(port, "/v1/chat/completions", body | {"stream": False, "logit_bias": bias})
            return answer["choices"][0]["message"]["content"]

        server.write = write
        yield ServerChat(ModelSettings(server_url=server.url))


@pytest.mark.parametrize(
    ("grammar", "prefix", "pattern"),
    [
        ('root ::= "1+1 (x)?" | "$5 | [y]."', "", r"1\+1 \(x\)\?|\$5 \| \[y\]\."),
        (
            'root ::= line ("\\n" line){1,2}\nline ::= [A-Z] ([^\\n?,] | [0-9] "," [0-9]){3,9} "."',
            "",
            r"([A-Z]([^\n?,]|\d,\d){3,9}\.(\n|$)){2,3}",
        ),
        ('root ::= "a:" tail "\\nb:" tail\ntail ::= " " [a-z \'-]{2,6}', "", r"a: [a-z '-]{2,6}\nb: [a-z '-]{2,6}"),
        ('root ::= [a-z]{3} "."', "I keep bees.\nMy ", r"[a-z]{3}\."),
    ],
)
def test_a_schema_holds_the_answer_to_its_grammar(through_ollama, grammar, prefix, pattern):
    for seed in range(2):
        sampling = Sampling(max_tokens=400, temperature=1, grammar=grammar, seed=seed)
        assert re.fullmatch(pattern, through_ollama.complete(FRANCE, sampling, prefix))
