"""HTTP to the one server that the user configured. No proxy is used and no redirect followed."""

import contextlib
import http.client
import ipaddress
import json
import os
import queue
import socket
import threading
from collections.abc import Generator, Iterator
from typing import Any
from urllib.parse import urlsplit

from assistant.core.cancel import current_cancel
from assistant.core.errors import InputError, ModelError
from assistant.core.settings.models import ModelSettings
from assistant.inference.child import Packet, next_packet
from assistant.inference.server.complaint import complaint

ERROR_BYTES = 64_000
ADVICE = {
    401: "put its key in the variable named by `models.server_key_variable`",
    403: "check the key in the variable named by `models.server_key_variable`",
    404: "check `models.server_model`, and that `models.server_url` ends in /v1",
}


class RefusedError(ModelError):
    """The server answered with an error status, before any of a reply."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class NonsenseError(ModelError):
    """The server answered with success, and then gave something other than what was asked for."""


def is_local(host: str) -> bool:
    """By the name alone: what a name resolves to can change after the user has agreed."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class Endpoint:
    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        try:
            self._url = urlsplit(settings.server_url)
            self._host, self._port = self._url.hostname or "", self._url.port
        except ValueError as error:
            raise InputError(f"Setting 'models.server_url' is not an address: {error}.") from error
        if not self._host or self._url.username is not None:
            raise InputError("Setting 'models.server_url' needs a host and no password, like http://127.0.0.1:8080/v1.")
        self._name = f"The chat server at {settings.server_url}"
        if not is_local(self._host):
            self.require_consent(self._host, self._host, " unencrypted" if self._url.scheme == "http" else "")

    def require_consent(self, host: str, subject: str, exposure: str = "") -> None:
        """Refuse unless the user has agreed to this very host. `subject` opens the sentence."""
        agreed = self._settings.server_consent.lower().replace(",", " ").split()
        if host not in agreed:
            both = [self._host] if self._host in agreed else []
            raise InputError(
                f"{subject} is not this machine, and would be sent your messages and memories{exposure}. "
                f"To agree, set `models.server_consent` to '{', '.join([*both, host])}'."
            )

    def call(self, path: str, body: Packet | None = None) -> Generator[Any]:
        """The JSON answer, or each event of a streamed one. Closing the generator hangs up.

        A path that starts with a slash is one of the server's own, outside /v1.
        """
        current_cancel().check()
        kind = http.client.HTTPSConnection if self._url.scheme == "https" else http.client.HTTPConnection
        connection = kind(self._host, self._port or kind.default_port, timeout=self._settings.server_timeout)
        headers = self._headers()
        inbox: queue.SimpleQueue[Packet] = queue.SimpleQueue()
        sockets: list[socket.socket] = []
        abandoned = threading.Event()

        def exchange() -> None:
            try:
                with contextlib.closing(connection):
                    connection.connect()
                    sockets.append(connection.sock)
                    if not abandoned.is_set():
                        data = json.dumps(body).encode() if body else None
                        connection.request("POST" if body else "GET", self._path(path), data, headers)
                        for value in self._values(connection.getresponse()):
                            inbox.put({"value": value})
                inbox.put({"done": True})
            except (OSError, ValueError, http.client.HTTPException, ModelError) as error:
                inbox.put({"error": error})

        threading.Thread(target=exchange, name="chat server", daemon=True).start()
        try:
            while "value" in (packet := next_packet(inbox)):
                yield packet["value"]
        finally:
            abandoned.set()
            for opened in sockets:
                with contextlib.suppress(OSError):
                    opened.shutdown(socket.SHUT_RDWR)
        if "error" in packet:
            raise self._explained(packet["error"])

    def nonsense(self) -> NonsenseError:
        return NonsenseError(
            f"{self._name} doesn't answer as an OpenAI-compatible one does: check `models.server_url`."
        )

    def _path(self, path: str) -> str:
        base = self._url.path.rstrip("/") or "/v1"
        return base.removesuffix("/v1") + path if path.startswith("/") else f"{base}/{path}"

    def _headers(self) -> dict[str, str]:
        headers = {"Content-Type": "application/json"}
        if variable := self._settings.server_key_variable:
            if not (key := os.environ.get(variable, "").strip()):
                raise InputError("The variable named in 'models.server_key_variable' is empty: put the API key in it.")
            headers["Authorization"] = f"Bearer {key}"
        return headers

    def _values(self, response: http.client.HTTPResponse) -> Iterator[Any]:
        if response.status != http.client.OK:
            said = complaint(response.read(ERROR_BYTES).decode(errors="replace")) or complaint(response.reason)
            advice = ADVICE.get(response.status, "see its log")
            raise RefusedError(f"{self._name} answered HTTP {response.status} ({said}): {advice}.", response.status)
        if "event-stream" not in response.getheader("Content-Type", ""):
            yield self._parse(response.read())
            return
        for line in response:
            field, _, data = line.strip().partition(b":")
            if field == b"data":
                if data.strip() == b"[DONE]":
                    return
                yield self._parse(data)
        raise http.client.IncompleteRead(b"")

    def _parse(self, data: bytes) -> Any:
        value = json.loads(data)
        if isinstance(value, dict) and value.get("error"):
            # LM Studio answers a path that it lacks in this way.
            raise NonsenseError(f"{self._name} failed ({complaint(value)}): see its log.")
        return value

    def _explained(self, error: Exception) -> ModelError:
        if isinstance(error, ModelError):
            return error
        if isinstance(error, TimeoutError):
            seconds = self._settings.server_timeout
            return ModelError(f"{self._name} was silent for {seconds:g} s: check it, or raise `models.server_timeout`.")
        if isinstance(error, http.client.IncompleteRead | ConnectionResetError):
            return ModelError(
                f"{self._name} broke off its answer: see its log, and keep `models.context_tokens` within its context."
            )
        if isinstance(error, OSError):
            return ModelError(
                f"{self._name} can't be reached ({error.strerror or error}): start it, or clear `models.server_url`."
            )
        return self.nonsense()
