"""Large files are inflated while their wheel arrives, and serve only the wheel that they came from."""

import hashlib
import io
import random
import zipfile
from types import SimpleNamespace

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._formats import unpacking
from ansible_collections.edgeml.jetson.plugins.module_utils._formats.unpacking import member_name, unpack_arriving
from ansible_collections.edgeml.jetson.plugins.plugin_utils._store.following import growing

LARGE = {"a/noise.so": random.Random(1).randbytes(1_500_000), "../../zeros.so": bytes(20_000_000)}


def archive(zip64=False):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as wheel:
        for name, content in {"a/first.py": b"1", **LARGE, "a/last.py": b""}.items():
            with wheel.open(name, "w", force_zip64=zip64) as member:
                member.write(content)
    return buffer.getvalue()


def in_pieces(data, seed=0):
    chance, start = random.Random(seed), 0
    while start < len(data):
        yield data[start : (start := start + chance.choice([0, 1, 29, 4096, 1 << 20]))]


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(("seed", "zip64"), [(1, False), (2, False), (3, True)])
def test_just_the_large_files_are_left_under_the_hash_of_what_arrived(tmp_path, seed, zip64):
    data = archive(zip64)
    sha256, members = hashlib.sha256(data).hexdigest(), map(zipfile.ZipFile(io.BytesIO(data)).getinfo, LARGE)

    assert unpack_arriving(in_pieces(data, seed), str(tmp_path)) == sha256

    assert files_in(tmp_path) == {
        f"{sha256}.unpacked/{member_name(each.header_offset, each.CRC, each.file_size)}": LARGE[each.filename]
        for each in members
    }


@pytest.mark.parametrize("seed", range(12))
def test_a_damaged_wheel_is_taken_whole_and_leaves_nothing_under_the_good_ones_hash(tmp_path, seed):
    good, chance = archive(), random.Random(seed)
    at = chance.randrange(chance.choice([120, len(good)]))
    data = chance.choice([good[:at], good[:at] + bytes([good[at] ^ 0xFF]) + good[at + 1 :], b"<html>" + good])

    sha256 = unpack_arriving(in_pieces(data), str(tmp_path))

    assert sha256 == hashlib.sha256(data).hexdigest()
    assert {path.name for path in tmp_path.iterdir()} <= {f"{sha256}.unpacked"}


def test_nothing_is_kept_once_the_disk_has_little_to_spare(tmp_path, monkeypatch):
    def usage(_):
        return SimpleNamespace(free=unpacking.SPARE_BYTES + 5_000_000 - sum(map(len, files_in(tmp_path).values())))

    monkeypatch.setattr(unpacking.shutil, "disk_usage", usage)
    assert unpack_arriving([archive()], str(tmp_path)) == hashlib.sha256(archive()).hexdigest()
    assert list(tmp_path.iterdir()) == []


def test_a_file_that_is_larger_than_its_header_says_is_given_up(tmp_path):
    data = archive().replace((20_000_000).to_bytes(4, "little"), (2_000_000).to_bytes(4, "little"))
    unpack_arriving([data], str(tmp_path))
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(("ending", "expected"), [("moved", b"abc"), ("begun again", b"ab"), ("given up", b"abc")])
def test_a_download_is_followed_to_its_end(tmp_path, ending, expected):
    part, turns = tmp_path / "part", []
    part.write_bytes(b"a")

    def goes_on():
        turns.append(b"bc"[len(turns) :][:1])
        with part.open("wb" if (ending, len(turns)) == ("begun again", 2) else "ab") as file:
            file.write(turns[-1])
        if (ending, len(turns)) == ("moved", 2):
            part.rename(tmp_path / "whole")
        return (ending, len(turns)) != ("given up", 2)

    assert b"".join(growing(part, goes_on)) == expected
