"""How long after a cancellation each model is free for other work. Run it on a quiet machine."""

import contextlib
import statistics
import threading
import time
from collections.abc import Callable

from assistant.core.cancel import Cancel, Cancelled
from assistant.core.models import Message, Sampling
from assistant.core.paths import home_folder
from assistant.core.settings import load_settings
from assistant.inference.loader import open_models

TRIALS = 10
LONG = "word " * 500


def delay(work: Callable[[], object], settle: Callable[[], object], after: float) -> float:
    cancel, thrown = Cancel(), []
    threading.Timer(after, lambda: (thrown.append(time.perf_counter()), cancel.cancel())).start()
    with cancel.active(), contextlib.suppress(Cancelled):
        work()
    settle()
    return (time.perf_counter() - thrown[0]) * 1000


def main() -> None:
    models = open_models(load_settings(home_folder()))
    chat, nli = models.chat(), models.nli()
    endless = Sampling(max_tokens=2000, grammar='root ::= "la "{1000}')
    nli.judge([("a", "b")])
    chat.complete([Message("user", "Sing.")], Sampling(max_tokens=1))
    # The child answers `tokens_read` only once it has dropped the cancelled request.
    cases = {
        "chat model, writing": (lambda: chat.complete([Message("user", "Sing.")], endless), chat.tokens_read),
        "chat model, reading": (lambda: chat.complete([Message("user", LONG * 7)], endless), chat.tokens_read),
        "NLI": (lambda: nli.judge([(LONG, "b")] * 20), lambda: None),
    }
    for name, (work, settle) in cases.items():
        delays = [delay(work, settle, 0.3 + trial * 0.037) for trial in range(TRIALS)]
        print(f"{name}: median {statistics.median(delays):.0f} ms, worst {max(delays):.0f} ms")


if __name__ == "__main__":
    main()
