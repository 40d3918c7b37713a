"""A real pip with our hooks around it, against an index that counts its bytes."""

import hashlib
import io
import os
import pwd
import random
import threading
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._environment.pip import Pip
from ansible_collections.edgeml.jetson.plugins.module_utils._formats.unpacking import unpack_arriving
from ansible_collections.edgeml.jetson.plugins.module_utils._pip.downloads import Downloading
from ansible_collections.edgeml.jetson.plugins.module_utils._pip.hooked import Hooks
from ansible_collections.edgeml.jetson.plugins.module_utils._process.account import Account

from simulator import BUILD, write_tree
from simulator.stand_ins.wheels import make_wheel, sha256

NAME, LIBRARY = "big-1-py3-none-any.whl", random.Random(1).randbytes(3_000_000)
CUT = 1 << 21


def stored_wheel(library):
    """Not compressed, so that two of them have one length."""
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("big/library.so", library)
        archive.writestr("big-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: big\nVersion: 1\n")
        archive.writestr("big-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
    return content.getvalue()


@pytest.fixture
def pip(tmp_path):
    environment = SimpleNamespace(python=str(BUILD / "venv/tools/bin/python"))
    return Pip(environment, Account(pwd.getpwuid(os.getuid()).pw_name), str(tmp_path))


@pytest.fixture
def wheel(tmp_path):
    modules = {f"big/module_{number}.py": f"number = {number}\n" for number in range(120)}
    return make_wheel(tmp_path, NAME, {"big/library.so": LIBRARY, **modules})


@pytest.fixture
def fetch(pip, wheel, origin, tmp_path):
    """Returns pip's result, and the hash of the wheel that it has left."""
    (kept := tmp_path / "kept").mkdir()

    def fetch(line=f"big @ URL#sha256={sha256(wheel)}", stored=None):  # noqa: B008
        write_tree(tmp_path, {"wanted.txt": line.replace("URL", f"{origin.url}/{NAME}")})
        (left := tmp_path / "out" / NAME).unlink(missing_ok=True)
        arguments = ["wheel", "--wheel-dir", str(left.parent), "--requirement", str(tmp_path / "wanted.txt")]
        finished = pip.run(arguments, [], hooks=Hooks({}, Downloading(str(kept), True, stored or {})))
        return finished, sha256(left) if left.exists() else None

    return fetch


@pytest.mark.parametrize("line", [(), ("big @ URL",)], ids=["with a hash", "without"])
def test_a_download_carries_on_in_the_next_run_and_is_then_kept(fetch, wheel, origin, line):
    os.utime(wheel, (1e9, 1e9))
    origin.faults[:] = ["cut", "cut"]
    broken, left = fetch(*line)
    assert (bool(broken.status), left, origin.sent) == (True, None, wheel.stat().st_size // 2)

    assert [fetch(*line)[1], fetch(*line)[1]] == [sha256(wheel)] * 2
    assert origin.sent == wheel.stat().st_size


def test_a_server_that_knows_no_ranges_gives_the_right_file(fetch, wheel, origin):
    origin.faults[:] = ["cut", "whole"]
    assert fetch()[1] == sha256(wheel)


def test_a_file_without_a_hash_that_has_changed_is_fetched_anew(fetch, wheel, tmp_path):
    os.utime(wheel, (1e9, 1e9))
    old = fetch("big @ URL")[1]
    make_wheel(tmp_path, NAME, {"big/library.so": LIBRARY[::-1]})
    assert old != fetch("big @ URL")[1] == sha256(wheel)


@pytest.mark.parametrize("line", [(), ("big @ URL",)], ids=["with a hash", "without"])
def test_a_page_in_the_place_of_a_wheel_is_not_kept(fetch, wheel, origin, line):
    os.utime(wheel, (1e9, 1e9))
    origin.faults[:] = ["html", "html"]
    assert fetch(*line)[0].status
    origin.faults.clear()
    assert fetch(*line)[1] == sha256(wheel)


def test_a_damaged_download_without_a_hash_does_not_block_the_next_try(fetch, wheel):
    sound = wheel.read_bytes()
    for content, has_failed in ((sound[:-100] + bytes(100), True), (sound, False)):
        wheel.write_bytes(content)
        os.utime(wheel, (1e9, 1e9))
        finished, left = fetch("big @ URL")
        assert bool(finished.status) == has_failed
    assert left == sha256(wheel)


def test_another_query_is_another_file(fetch, wheel):
    for query, library in (("a", LIBRARY), ("b", LIBRARY[::-1])):
        wheel.write_bytes(stored_wheel(library))
        os.utime(wheel, (1e9, 1e9))
        assert fetch(f"big @ URL?ref={query}")[1] == sha256(wheel)


@contextmanager
def answering(*answers):
    """Each request gets the next: its headers, the whole file, and the slice of it that is sent."""
    waiting, ranges = list(answers), []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            headers, body, part = waiting.pop(0)
            ranges.append(self.headers.get("Range"))
            self.send_response(206 if part.start else 200)
            for name, value in {"Content-Length": len(body) - (part.start or 0), **headers}.items():
                self.send_header(name, str(value))
            if part.start:
                self.send_header("Content-Range", f"bytes {part.start}-{len(body) - 1}/{len(body)}")
            self.end_headers()
            self.wfile.write(body[part])

        do_HEAD = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{NAME}", ranges
        finally:
            server.shutdown()


def test_a_file_that_is_replaced_while_it_resumes_is_not_spliced(fetch):
    old, new = ({"ETag": '"1"'}, stored_wheel(LIBRARY)), ({"ETag": '"2"'}, stored_wheel(LIBRARY[::-1]))
    with answering((*old, slice(0)), (*old, slice(CUT)), (*new, slice(CUT, None)), (*new, slice(None))) as (url, _):
        assert fetch(f"big @ {url}")[1] == hashlib.sha256(new[1]).hexdigest()


def test_a_login_page_does_not_cost_what_has_arrived(fetch, wheel):
    body, page = wheel.read_bytes(), ({"Content-Type": "text/html"}, b"<html>Sign in", slice(None))
    with answering(({}, body, slice(CUT)), page, ({}, body, slice(CUT, None))) as (url, ranges):
        assert [fetch(f"big @ {url}#sha256={sha256(wheel)}")[1] for _ in range(2)] == [None, sha256(wheel)]
    assert ranges == [None, f"bytes={CUT}-", f"bytes={CUT}-"]


def test_an_unpacked_file_that_was_damaged_is_not_installed(pip, wheel, tmp_path):
    folder = tmp_path / f"{unpack_arriving([wheel.read_bytes()], str(tmp_path))}.unpacked"
    (unpacked,) = folder.iterdir()
    unpacked.write_bytes(bytes(4096) + LIBRARY[4096:])
    arguments = ["install", "--ignore-installed", "--prefix", str(tmp_path / "to"), str(wheel)]
    assert pip.run(arguments, [], hooks=Hooks({str(wheel.resolve()): str(folder)})).status == 0
    assert [path.read_bytes() for path in (tmp_path / "to").rglob("library.so")] == [LIBRARY]


def test_what_the_store_has_is_not_downloaded_but_its_hash_is_still_compared(fetch, wheel, origin, tmp_path):
    stand_in, wrong = make_wheel(tmp_path / "empty", NAME), "0" * 64
    stored = {sha256(wheel): [sha256(wheel), str(stand_in)]}
    assert fetch(stored=stored)[1] == sha256(stand_in)
    assert origin.requests == []

    write_tree(tmp_path, {"index.html": f'<a href="{NAME}#sha256={sha256(wheel)}">{NAME}</a>'})
    refused, left = fetch(f"--find-links {origin.url}/index.html\nbig==1 --hash=sha256:{wrong}", stored)
    assert left is None
    assert ["Got", sha256(wheel)] in [line.split() for line in refused.output.splitlines()]


def test_an_install_moves_what_was_unpacked_and_equals_pips_own(pip, wheel, tmp_path):
    folder = tmp_path / f"{unpack_arriving([wheel.read_bytes()], str(tmp_path))}.unpacked"
    (inode,) = [path.stat().st_ino for path in folder.iterdir()]

    def installed(name, hooks):
        arguments = ["install", "--ignore-installed", "--prefix", str(tmp_path / name), str(wheel)]
        assert pip.run(arguments, [], hooks=hooks).status == 0
        (packages,) = (tmp_path / name).glob("lib/*/site-packages")
        files = {str(path.relative_to(packages)): path for path in packages.rglob("*") if path.is_file()}
        return files, {name: (path.stat().st_mode, ".pyc" in name or sha256(path)) for name, path in files.items()}

    files, ours = installed("ours", Hooks({str(wheel.resolve()): str(folder)}))
    assert ours == installed("plain", None)[1]
    assert files["big/library.so"].stat().st_ino == inode
    assert sum(name.endswith(".pyc") for name in ours) == 121
