"""A wheel reaches the board, and is unpacked there, while the controller is still downloading it."""

import hashlib
import random
import threading
import time
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from simulator.plays import VENV, play, reach
from simulator.stand_ins.wheels import pair_entry, sha256

LIBRARY = random.Random(1).randbytes(3_000_000)
FILES = {"torch/lib/large.bin": LIBRARY, "torch/lib/last.bin": random.Random(2).randbytes(3_000_000)}
STAGING = "/var/lib/jetson/staging"


@contextmanager
def served_once_the_board_unpacks(wheel, board, seen):
    """The wheel's end is held back until its first large file is on the board, whose inode is added to seen."""

    class Handler(SimpleHTTPRequestHandler):
        def copyfile(self, source, outputfile):
            outputfile.write(source.read(5_000_000))
            deadline, found = time.monotonic() + 50, []
            while not found and time.monotonic() < deadline:
                time.sleep(0.5)
                found = board.root(f"stat -c %i {STAGING}/*/inbox/*/*/*-{len(LIBRARY)}", check=False).stdout.split()
            seen.extend(found)
            outputfile.write(source.read())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=wheel.parent)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{wheel.name}"
        finally:
            server.shutdown()


def test_a_wrong_hash_leaves_nothing_and_the_right_one_installs_what_was_unpacked(start, tmp_path):
    board, entry, seen = start("orin"), pair_entry(tmp_path, "3.10", cuda=None, files=FILES), []
    wheel, before = Path(entry["torch"]["path"]), board.snapshot()

    with served_once_the_board_unpacks(wheel, board, seen) as url:

        def run(expected):
            wheels = [{**entry, "torch": {"url": url, "sha256": expected}}]
            variables = reach(board, jetson_pytorch_wheels=wheels, jetson_cache_dir=str(tmp_path / "store"))
            return play("site.yml", {"board": variables})

        refused = run("0" * 64)
        assert "wrong hash" in refused.failures["board"]
        assert (len(seen), refused.changes) == (1, [])
        assert board.snapshot() == before

        earlier = f"{STAGING}/pytorch/checked/earlier.whl"
        board.write({earlier: "what a run that broke off has sent"})
        assert "wrong hash" in run("0" * 64).failures["board"]
        assert board.root(f"find {STAGING} -type f").stdout.split() == [earlier]

        run(sha256(wheel)).succeeded()

    installed = f"{VENV}/lib/python3.10/site-packages/torch/lib/large.bin"
    found = board.ssh(f"stat -c %i {installed}; sha256sum < {installed}; ls {STAGING}").stdout.split()
    assert found == [seen[2], hashlib.sha256(LIBRARY).hexdigest(), "-"]
