"""Running what the user asked for without blocking the screen, and telling them when it fails."""

from collections.abc import Awaitable, Callable
from functools import partial, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from textual.app import App

from assistant.core.cancel import Cancelled
from assistant.core.errors import KithError
from assistant.core.text import printable

P = ParamSpec("P")
T = TypeVar("T")

_ERROR_SECONDS = 10


def toast(app: App[Any], text: str, *, error: bool = False) -> None:
    severity, timeout = ("error", _ERROR_SECONDS) if error else ("information", None)
    app.notify(printable(text), severity=severity, timeout=timeout, markup=False)  # type: ignore[arg-type]


def attempted(method: Callable[Concatenate[T, P], Awaitable[None]]) -> Callable[Concatenate[T, P], None]:
    """Make an async method start a worker, in which a `KithError` becomes a toast. Its object needs an `app`."""

    async def attempt(owner: Any, *args: P.args, **kwargs: P.kwargs) -> None:
        app = owner.app
        try:
            await method(owner, *args, **kwargs)
        except Cancelled:
            toast(app, "Stopped.")
        except KithError as error:
            toast(app, str(error), error=True)

    @wraps(method)
    def start(owner: Any, /, *args: P.args, **kwargs: P.kwargs) -> None:
        # A screen's workers end with it. Anything else lasts as long as the chat.
        node = owner if hasattr(owner, "run_worker") else owner.app.chat
        node.run_worker(partial(attempt, owner, *args, **kwargs), name=method.__name__, description=method.__name__)

    return start
