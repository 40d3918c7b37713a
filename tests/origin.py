"""A web server that stands in for the hosts of wheels, good and bad."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        self.server.logins.append(self.headers.get("Authorization"))
        fault, _, rest = self.path.lstrip("/").partition("/")
        if fault not in ("html", "cut", "huge"):
            super().do_GET()
            return
        body = (
            b"\n<!DOCTYPE html><title>Sign in</title>" if fault == "html" else Path(self.directory, rest).read_bytes()
        )
        self.send_response(200)
        self.send_header("Content-Length", str(1 << 40 if fault == "huge" else len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if fault == "cut" else body)

    def log_message(self, *_):
        pass


@contextmanager
def serve(folder):
    """Serves the folder. Under /html/, /cut/ and /huge/ the same paths go wrong."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=str(folder))) as server:
        server.requests, server.logins = [], []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=partial(server.serve_forever, 0.02), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
