"""A strong and a weak model behind the real server client, each calibrated by the real trials."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from assistant import Assistant
from assistant.chat import prompt
from assistant.chat.allowance import USING_EVIDENCE
from assistant.core.events import Recalled
from assistant.core.settings import Settings
from assistant.inference.loader import open_models

WINDOW = 8192
TOWNS = "Ghent Turin Split Bergen Cadiz Graz Brno Lyon Cork Riga Bern Oulu Faro Pisa Linz Metz Bonn Lodz Gyor Nis"
ANSWERS = {trial.args[1]: " ".join(trial.args[2]) for trial in USING_EVIDENCE.trials}


class Models(BaseHTTPRequestHandler):
    """Of the two that it serves, only "strong" gets the trials right."""

    def log_message(self, *_):
        pass

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        right = next((answer for asked, answer in ANSWERS.items() if asked in body["messages"][-1]["content"]), None)
        (self.server.trials if right else self.server.replies).append(body)
        text = "You visited Ghent." if not right else right if body["model"] == "strong" else "Hard to say."
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write(
            f"data: {json.dumps({'choices': [{'delta': {'content': text}}]})}\n\ndata: [DONE]\n\n".encode()
        )


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Models) as serving:
        serving.trials, serving.replies = [], []
        threading.Thread(target=serving.serve_forever, args=(0.01,), daemon=True).start()
        yield serving
        serving.shutdown()


@pytest.fixture
def ask(server, home, models, clock, told, tmp_path):
    """Put one question to a served model. Returns the hits that it was shown, and the request that it got."""
    for number, town in enumerate(TOWNS.split(), 1):
        told(f"I visited {town} by train and stayed near the old harbour.", 5 * number)

    def asked(model, settings=None, window=WINDOW):
        url = f"http://127.0.0.1:{server.server_port}/v1"
        options = {"server_url": url, "server_model": model, "context_tokens": window}
        served = open_models(Settings(models=options), tmp_path / "models")
        models.installed["chat"], models.calibration = served.chat(), served.calibration
        server.replies.clear()
        with Assistant.open(home.folder, settings=settings, _models=models, _now=clock) as kith:
            kith.new_conversation(incognito=True)
            (recalled,) = [event for event in kith.chat("where have i visited") if isinstance(event, Recalled)]
        return recalled.hits, server.replies[0]

    return asked


def test_a_strong_model_gets_more_evidence_a_longer_reply_and_no_worked_examples(ask):
    (few, weak), (many, strong) = ask("weak"), ask("strong")
    assert 0 < len(few) < len(many) == len(TOWNS.split())
    assert all(hit.text in strong["messages"][-1]["content"] for hit in many)
    assert weak["max_tokens"] < strong["max_tokens"] < WINDOW
    assert prompt.NOTES in weak["messages"][0]["content"]
    assert prompt.NOTES not in strong["messages"][0]["content"]


def test_each_served_model_is_tried_once_and_a_weak_one_only_until_it_fails(ask, server):
    for model in ("weak", "strong", "weak", "strong"):
        ask(model)
    tried = [body["model"] for body in server.trials]
    assert tried == ["weak"] * (USING_EVIDENCE.mistakes_allowed + 1) + ["strong"] * len(USING_EVIDENCE.trials)


def test_a_strong_model_in_a_small_window_gets_what_fits(ask):
    hits, body = ask("strong", window=1024)
    assert 0 < len(hits) < len(TOWNS.split())
    assert sum(len(message["content"]) / 3 for message in body["messages"]) + body["max_tokens"] <= 1024


@pytest.mark.parametrize("model", ["weak", "strong"])
def test_budgets_that_the_user_set_are_kept_to(ask, model):
    hits, body = ask(model, {"chat.recall_tokens": 90, "chat.reply_tokens": 40})
    assert body["max_tokens"] == 40
    assert 0 < sum(len(hit.text) / 3 for hit in hits) <= 90


def test_a_budget_that_the_user_set_to_its_default_does_not_grow(ask):
    default = Settings().chat.reply_tokens
    hits, body = ask("strong", {"chat.reply_tokens": default})
    assert (body["max_tokens"], len(hits)) == (default, len(TOWNS.split()))
