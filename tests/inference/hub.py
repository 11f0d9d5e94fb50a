"""A model hub on loopback that can refuse, stall and corrupt."""

import hashlib
import json
import re
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from assistant.inference.manifest import sha256_of

_PATH = re.compile(r"(?:/api/models)?/([^/]+/[^/?]+)(?:/(?:revision|resolve)/([^/?]+))?/?([^?]*)")


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repositories = {}
        self.requests = []
        """The path and first byte of each file asked for."""
        self.stall_after = None
        self.released = threading.Event()
        self.corrupt = False
        self.ignore_ranges = False
        self.token = None
        self.only_main = False
        self.revisions = {}
        """The one last asked for, of each repository."""
        self.tag = "sha256"

    def pinned(self, plan):
        """The plan, with the hashes of what is served here in place of the real models'."""

        def repin(entry):
            files = self.repositories.get(entry.source, {})
            return replace(entry, sha256={name: sha256_of(files[name]) for name in entry.sha256 if name in files})

        return replace(plan, steps=tuple(replace(step, sources=tuple(map(repin, step.sources))) for step in plan.steps))


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_HEAD(self):
        self._answer(send=False)

    def do_GET(self):
        self._answer(send=True)

    def _answer(self, send):
        hub = self.server
        repository, revision, name = _PATH.match(self.path).groups()
        if repository not in hub.repositories:
            return self.send_error(403)
        if hub.only_main and revision not in (None, "main"):
            return self.send_error(404)
        hub.revisions[repository] = revision
        if hub.token and self.headers.get("Authorization") != f"Bearer {hub.token}":
            return self.send_error(401)
        files = hub.repositories[repository]
        listing = {"id": repository, "siblings": [{"rfilename": file} for file in files]}
        data = files[name].read_bytes() if name else json.dumps(listing).encode()
        start = 0 if hub.ignore_ranges else int(self.headers.get("Range", "bytes=0-")[6:].split("-")[0])
        self.send_response(206 if start else 200)
        self.send_header("ETag", f'"{hashlib.new(hub.tag, data).hexdigest()}"')
        self.send_header("Content-Length", str(len(data) - start))
        if start:
            self.send_header("Content-Range", f"bytes {start}-{len(data) - 1}/{len(data)}")
        self.end_headers()
        if send and not name:
            self.wfile.write(data)
        elif send:
            hub.requests.append((name, start))
            stall = hub.stall_after
            self.wfile.write((data[::-1] if hub.corrupt else data)[start:stall])
            if stall and stall < len(data):
                hub.released.wait()
        return None
