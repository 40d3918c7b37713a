"""The internet of the benchmark: a folder of wheels and a package index, behind one shared, limited line."""

import html
import re
import threading
import time
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

CHUNK_BYTES = 1 << 16


class Line:
    """All connections take turns, so together they never get more than the rate."""

    def __init__(self, bits_per_second):
        self.bits_per_second, self.sent = bits_per_second, 0
        self._free_at, self._lock = 0.0, threading.Lock()

    def carry(self, size):
        with self._lock:
            self.sent += size
            # A little catching up makes good what sleep overshoots.
            self._free_at = max(self._free_at, time.monotonic() - 0.05) + size * 8 / self.bits_per_second
            done_at = self._free_at
        time.sleep(max(done_at - time.monotonic(), 0))


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        project = re.fullmatch(r"/simple/([\w.-]+)/", self.path)
        if not project:
            super().do_GET()
            return
        prefix = project[1].replace("-", "_") + "-"
        names = [path.name for path in Path(self.directory).glob("*.whl") if path.name.lower().startswith(prefix)]
        page = "".join(f'<a href="/{html.escape(name)}">{html.escape(name)}</a>' for name in names).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.send_header("Content-Length", str(len(page)))
        self.end_headers()
        self.wfile.write(page)

    def copyfile(self, source, outputfile):
        while chunk := source.read(CHUNK_BYTES):
            self.server.line.carry(len(chunk))
            outputfile.write(chunk)

    def log_message(self, *_):
        pass


@contextmanager
def uplink(folder, address, bits_per_second):
    with ThreadingHTTPServer((address, 0), partial(Handler, directory=str(folder))) as server:
        server.line, server.url = Line(bits_per_second), f"http://{address}:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
