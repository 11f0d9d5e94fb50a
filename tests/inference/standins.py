"""Ollama and LM Studio on ports of the test's own.

Ollama follows its `openai/openai.go` and `api/types.go`. LM Studio, whose source is closed, follows its manual and its
bug tracker. Like them, both drop `grammar` and `chat_template_kwargs`.
"""

import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

THOUGHT_TOKENS = 300


@dataclass
class Hosted:
    name: str
    embeds: bool = False
    thinks: str = "never"
    """Or "by default", "always", "without end", or "in the schema", when the JSON comes as its reasoning."""
    remote_host: str = ""
    loaded: bool = False


class StandIn(BaseHTTPRequestHandler):
    """Any OpenAI-compatible server: its listing says nothing of what a model is."""

    REASONING = "reasoning_content"

    def log_message(self, *_):
        pass

    def do_GET(self):
        if self.path == "/v1/models":
            self.answer(200, {"data": [{"id": model.name, "owned_by": "library"} for model in self.server.models]})
        else:
            self.own(None)

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path != "/v1/chat/completions":
            self.own(body)
            return
        self.server.chats.append(body)
        model = self.find(body["model"])
        if model is None:
            self.answer(404, {"error": {"message": f"model '{body['model']}' not found"}})
        elif model.embeds:
            self.answer(400, {"error": {"message": f'"{model.name}" does not support chat'}})
        elif body.get("reasoning_effort", "low") not in self.server.efforts:
            self.answer(400, {"error": {"message": "invalid reasoning value"}})
        else:
            self.reply(model, {key: body[key] for key in body.keys() - {"grammar", "chat_template_kwargs"}})

    def find(self, name):
        return next((model for model in self.server.models if model.name == name), None)

    def own(self, body):
        self.answer(404, "404 page not found", "text/plain")

    def reply(self, model, body):
        thinks = model.thinks in ("always", "without end")
        thinks |= model.thinks == "by default" and body.get("reasoning_effort") != "none"
        spent = thinks and (model.thinks == "without end" or body["max_tokens"] <= THOUGHT_TOKENS)
        reasoning, content = "Let me see." * thinks, "" if spent else "\n\n" * thinks + self.server.write(body)
        if model.thinks == "in the schema" and "response_format" in body:
            reasoning, content = content, ""
        end = {"finish_reason": "length" if spent else "stop"}
        if not body["stream"]:
            self.answer(200, {"choices": [{"message": {"content": content, self.REASONING: reasoning}} | end]})
            return
        deltas = [{"delta": {"content": "", self.REASONING: letter}} for letter in reasoning]
        deltas += [*({"delta": {"content": letter}} for letter in content), {"delta": {"content": ""}} | end]
        events = [*(json.dumps({"choices": [delta]}) for delta in deltas), "[DONE]"]
        self.answer(200, "".join(f"data: {event}\n\n" for event in events), "text/event-stream")

    def answer(self, status, body, kind="application/json"):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())


class Ollama(StandIn):
    REASONING = "reasoning"

    def find(self, name):
        name = name.lower().removeprefix("library/")
        if name.endswith((":cloud", "-cloud")):
            return super().find(name) or Hosted(name)
        return super().find(name if ":" in name else f"{name}:latest")

    def own(self, body):
        def remote(model):
            return {"remote_host": model.remote_host} if model.remote_host else {}

        if self.server.broken:
            self.answer(500, {"error": "the manifests can't be read"})
        elif self.path == "/api/tags":
            self.answer(200, {"models": [{"name": model.name} | remote(model) for model in self.server.models]})
        elif self.path == "/api/show" and (model := self.find(body["model"])):
            self.answer(200, {"capabilities": ["embedding" if model.embeds else "completion"]} | remote(model))
        else:
            super().own(body)


class LmStudio(StandIn):
    def find(self, name):
        """It answers for an embedder, or an unknown name, with whichever model is loaded."""
        return next((m for m in self.server.models if m.name == name and not m.embeds), Hosted("whichever"))

    def own(self, body):
        if self.path != "/api/v0/models":
            self.answer(200, {"error": f"Unexpected endpoint or method. ({self.command} {self.path})"})
            return
        rows = [
            {"id": m.name, "type": "embeddings" if m.embeds else "llm", "state": "loaded" if m.loaded else "not-loaded"}
            for m in self.server.models
        ]
        self.answer(200, {"data": rows})


@contextmanager
def serving(kind, *models):
    """`write` makes each answer from the request. `chats` holds the requests."""
    with ThreadingHTTPServer(("127.0.0.1", 0), kind) as server:
        server.models, server.chats, server.broken = models, [], False
        server.efforts = ("none", "low", "medium", "high")
        server.write = lambda body: f"Hello from {body['model']}."
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
