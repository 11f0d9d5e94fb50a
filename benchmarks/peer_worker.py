"""mem0, in its own environment. `peer.py` starts this and talks to it in JSON lines; it imports nothing of Kith's."""

import importlib.util
import json
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

LOOPBACK = "127.0.0.1"
# mem0's default of 2,000 would only lengthen the answers in which a small model repeats itself.
ANSWER_TOKENS = 256
_ALL = 100_000

_pipe, sys.stdout = sys.stdout, sys.stderr


def send(**packet: Any) -> None:
    print(json.dumps(packet), file=_pipe, flush=True)


def stay_on_this_machine(event: str, arguments: tuple[Any, ...]) -> None:
    """Several of mem0's parts fall back on a hosted service or a download. None of them may."""
    address = arguments if event == "socket.getaddrinfo" else arguments[1] if event == "socket.connect" else None
    if isinstance(address, tuple) and address[0] != LOOPBACK:
        raise PermissionError(f"The benchmark allows no connection to {address[0]}.")


class KithsEmbedder:
    """Asks the parent, so that both systems have the same file, quantisation and query prefix."""

    def embed(self, text: str, memory_action: str | None = None) -> list[float]:
        return self.embed_batch([text], memory_action)[0]

    def embed_batch(self, texts: list[str], memory_action: str | None = "add") -> list[list[float]]:
        send(embed=texts, query=memory_action == "search")
        return json.loads(sys.stdin.readline())


class Worker:
    def __init__(self, url: str, dimensions: int) -> None:
        self._url, self._dimensions = url, dimensions
        self._memory: Any = None
        self._answers: list[str] = []

    def open(self, folder: str) -> dict[str, Any]:
        from mem0 import Memory
        from mem0.utils.spacy_models import get_nlp_full

        served = {"model": "local", "api_key": "unused", "openai_base_url": self._url}
        chat = {"temperature": 0, "max_tokens": ANSWER_TOKENS, "response_callback": self._heard}
        store = {"path": str(Path(folder, "qdrant")), "on_disk": True, "embedding_model_dims": self._dimensions}
        self._memory = memory = Memory.from_config(
            {
                "llm": {"provider": "openai", "config": served | chat},
                "embedder": {"provider": "openai", "config": served},
                "vector_store": {"provider": "qdrant", "config": store},
                "history_db_path": str(Path(folder, "history.db")),
            }
        )
        memory.embedding_model = KithsEmbedder()
        # One core needs minutes for mem0's instructions, and a retry would be charged to it.
        memory.llm.client = memory.llm.client.with_options(timeout=None, max_retries=0)
        return {
            "version": version("mem0ai"),
            "entity boosts": get_nlp_full() is not None,
            "keyword search": memory.vector_store._get_bm25_encoder() is not None,
        }

    def add(self, messages: list[dict[str, str]], metadata: dict[str, Any], infer: bool) -> dict[str, Any]:
        from mem0.exceptions import LLMError

        self._answers = []
        try:
            self._memory.add(messages, user_id="user", metadata=metadata, infer=infer)
        except (LLMError, AttributeError, TypeError) as error:
            # The last two are what mem0 raises when the model's JSON has another shape than it asked for.
            return {"answers": self._answers, "error": f"{type(error).__name__}: {error}"}
        return {"answers": self._answers}

    def memories(self) -> list[str]:
        found = self._memory.get_all(filters={"user_id": "user"}, top_k=_ALL)["results"]
        return [one["memory"] for one in found if "assistant" not in (one.get("role"), one.get("attributed_to"))]

    def search(self, query: str, k: int) -> list[list[str]]:
        found = self._memory.search(query, filters={"user_id": "user"}, top_k=k)["results"]
        return [one["metadata"]["turns"] for one in found]

    def close(self) -> None:
        self._memory.vector_store.client.close()
        self._memory.close()

    def _heard(self, _llm: object, response: Any, _parameters: object) -> None:
        self._answers.append(response.choices[0].message.content)


def main() -> None:
    sys.addaudithook(stay_on_this_machine)
    if importlib.util.find_spec("mem0") is None:
        sys.exit(f"mem0 is not installed for {sys.executable}.")
    if importlib.util.find_spec("spacy") and not importlib.util.find_spec("en_core_web_sm"):
        sys.exit("spaCy lacks the model that mem0 would download. Run `python -m spacy download en_core_web_sm`.")
    worker = Worker(sys.argv[1], int(sys.argv[2]))
    while line := sys.stdin.readline():
        request = json.loads(line)
        send(result=getattr(worker, request.pop("op"))(**request))


if __name__ == "__main__":
    main()
