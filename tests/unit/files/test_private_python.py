import io
import tarfile

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal
from ansible_collections.edgeml.jetson.plugins.plugin_utils._catalog import private_python
from ansible_collections.edgeml.jetson.plugins.plugin_utils._catalog.private_python import (
    chosen_archive,
    inspect_archive,
)

from simulator.stand_ins.wheels import sha256

HASH, URL = "ab" * 32, "https://example.org/python.tar.gz"
ARM_PROGRAM = b"\x7fELF" + bytes(14) + b"\xb7\0"
SOUND = {"python/bin/python3.12": ARM_PROGRAM, "python/bin/python3": (tarfile.SYMTYPE, "python3.12")}


def archive(folder, members, compression="gz"):
    with tarfile.open(folder / "python.tar", f"w:{compression}") as tar:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            if isinstance(content, bytes):
                member.size = len(content)
            else:
                member.type, member.linkname = content
            tar.addfile(member, io.BytesIO(content) if member.size else None)
    return folder / "python.tar"


@pytest.mark.parametrize("value", [None, "", " ", {}])
def test_unset_is_the_default(value):
    file = chosen_archive(value)
    assert file.filename == "cpython-3.12.14+20260814-aarch64-unknown-linux-gnu-install_only_stripped.tar.gz"
    assert file.sha256 == private_python.DEFAULT["sha256"]


@pytest.mark.parametrize(
    "value",
    [
        {"url": URL, "sha256": HASH},
        {"urls": [URL], "sha256": f"sha256:{HASH.upper()}"},
        f'{{"url": "{URL}", "sha256": "{HASH}"}}',
    ],
)
def test_spellings_of_an_address(value):
    file = chosen_archive(value)
    assert (file.urls, file.sha256) == ((URL,), HASH)


def test_spellings_of_a_path(tmp_path, monkeypatch):
    path = archive(tmp_path, SOUND)
    monkeypatch.setenv("HOME", str(tmp_path))
    for value in (str(path), "~/python.tar", {"path": "python.tar"}):
        file = chosen_archive(value, [str(tmp_path)])
        assert (file.path, file.sha256) == (str(path), sha256(path))


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (URL, "needs a sha256"),
        ({"sha256": HASH}, "Give url and sha256, or path"),
        ({"url": URL, "checksum": HASH}, "unknown key 'checksum'"),
        ({"url": URL, "sha256": "abc"}, "64 hexadecimal digits"),
        ("{url: x}", "looks like a mapping"),
        (True, "must be a mapping"),
        ("x" * 5000, "the limit is 4096"),
    ],
)
def test_bad_values(value, message):
    with pytest.raises(Refusal, match=f"jetson_bootstrap_python.*{message}"):
        chosen_archive(value)


@pytest.mark.parametrize("compression", ["", "gz", "xz", "bz2"])
def test_the_cpu_is_read_through_links(tmp_path, compression):
    others = {"python/lib/terminfo": (tarfile.SYMTYPE, "../share/terminfo"), "python/b": (tarfile.LNKTYPE, "python/a")}
    assert (
        inspect_archive(archive(tmp_path, {"python/a": b"a", **SOUND, **others}, compression))["machine"] == "aarch64"
    )


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"bin/python3": b"x"}, "a folder named python"),
        ({"python/../etc/passwd": b"x"}, "a folder named python"),
        ({"/python/x": b"x"}, "a folder named python"),
        ({"python/lib": (tarfile.SYMTYPE, "/home/nvidia/lib")}, "leads out"),
        ({"python/lib": (tarfile.SYMTYPE, "../lib")}, "leads out"),
        ({"python/here": (tarfile.SYMTYPE, "."), "python/up": (tarfile.SYMTYPE, "here/..")}, "leads out"),
        ({"python/x": (tarfile.LNKTYPE, "etc/shadow")}, "leads out"),
        ({"python/lib": (tarfile.SYMTYPE, "bin"), "python/lib/x": b"x"}, "behind a link"),
        ({"python/disk": (tarfile.BLKTYPE, "")}, "special file"),
        ({"python/bin/python3.12": b"#!/bin/sh\nexec python3\n"}, "no Linux program"),
        ({"python/bin/python3": (tarfile.SYMTYPE, "absent")}, "no Linux program"),
        ({"python/bin/python3": (tarfile.SYMTYPE, "python3")}, "no Linux program"),
    ],
)
def test_archives_that_root_must_not_unpack_or_cannot_run(tmp_path, members, message):
    with pytest.raises(Refusal, match=message):
        inspect_archive(archive(tmp_path, {**SOUND, **members}))


def test_a_cut_archive_and_an_oversized_one(tmp_path):
    path = archive(tmp_path, {**SOUND, "python/bulk": bytes(10**6)})
    path.write_bytes(path.read_bytes()[:-400])
    with pytest.raises(Refusal, match="not a whole tar archive"):
        inspect_archive(path)
    huge = tarfile.TarInfo("python/bulk")
    huge.size = private_python.MAX_BYTES
    path.write_bytes(huge.tobuf())
    with pytest.raises(Refusal, match="more than the limit"):
        inspect_archive(path)
