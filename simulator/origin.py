"""A web server that stands in for the hosts of wheels, good and bad."""

import contextlib
import hashlib
import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

FAULTS = ("html", "cut", "huge", "stall", "trickle", "busy", "moved", "whole")


class Handler(SimpleHTTPRequestHandler):
    def _answer(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()

    def _send_file(self, body, fault):
        tag = f'"{hashlib.sha256(body).hexdigest()[:16]}"'
        asked = re.fullmatch(r"bytes=(\d+)-", self.headers.get("Range", ""))
        start = int(asked[1]) if asked and fault != "whole" and self.headers.get("If-Range", tag) == tag else 0
        if start >= len(body) > 0:
            self._answer(416, {})
            return
        headers = {"Content-Length": 1 << 40 if fault == "huge" else len(body) - start, "ETag": tag}
        headers |= {} if fault == "whole" else {"Accept-Ranges": "bytes"}
        headers |= {"Content-Range": f"bytes {start}-{len(body) - 1}/{len(body)}"} if start else {}
        self._answer(206 if start else 200, headers)
        end = max(len(body) // 2, start) if fault in ("cut", "stall", "trickle") else len(body)
        self.server.sent += end - start
        self.wfile.write(body[start:end])
        while fault == "trickle" and not self.server.closing.wait(0.2):
            self.wfile.write(body[end : (end := end + 1)])
        if fault == "stall":
            self.server.closing.wait()

    def do_GET(self):
        self.server.requests.append(self.path)
        self.server.logins.append(self.headers.get("Authorization"))
        path = urlsplit(self.path).path  # A proxy is asked for the whole address.
        fault, _, rest = path.lstrip("/").partition("/")
        if fault not in FAULTS:
            fault, rest = self.server.faults.pop(0) if self.server.faults else None, path
        file = Path(self.translate_path(f"/{rest.lstrip('/')}"))
        with contextlib.suppress(ConnectionError):
            if fault == "html":
                self._send_file(b"\n<!DOCTYPE html><title>Sign in</title>", None)
            elif fault in ("busy", "moved"):
                self._answer(*((503, {}) if fault == "busy" else (302, {"Location": f"{self.server.moved_to}/{rest}"})))
            elif file.is_file() and file.suffix != ".html":
                self._send_file(file.read_bytes(), fault)
            else:
                super().do_GET()

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serve(folder, address="127.0.0.1", tls=None):
    """Serves the folder. Under /html/, /cut/ and the other FAULTS the same paths go wrong.

    So do the next requests for any path, one for each name in server.faults. /whole/ only ignores ranges.
    """
    with ThreadingHTTPServer((address, 0), partial(Handler, directory=str(folder))) as server:
        server.requests, server.logins, server.faults, server.sent = [], [], [], 0
        server.closing, server.moved_to = threading.Event(), ""
        server.url = f"{'https' if tls else 'http'}://{address}:{server.server_port}"
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=partial(server.serve_forever, 0.02), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
