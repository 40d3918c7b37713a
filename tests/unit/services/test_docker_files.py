import gzip
import os
import shutil

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._base.root import Root
from ansible_collections.edgeml.jetson.plugins.module_utils._docker import trees
from ansible_collections.edgeml.jetson.plugins.module_utils._docker.config import with_runtime, with_store
from ansible_collections.edgeml.jetson.plugins.module_utils._docker.kernel import raw_table_problem
from ansible_collections.edgeml.jetson.plugins.module_utils._facts.docker import parse_config

from simulator import write_tree

MODULES = f"/lib/modules/{os.uname().release}/modules.dep"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_daemon_json_as_editors_save_it(encoding):
    assert parse_config('\r\n{\t"labels": ["é"]}\r\n'.encode(encoding)) == {"labels": ["é"]}
    assert parse_config(" \n".encode(encoding)) == {}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (b'{\n// mine\n"a": "secret"}', "line 2, column 1"),
        (b'{"a": "secret"} {"b": 1}', "Extra data"),
        (b'{"runtimes": {}, "runtimes": {}}', "the key 'runtimes' twice"),
        (b'{"a": NaN}', "NaN is not JSON"),
        (b'["secret"]', "not an object"),
        (b'{"runtimes": ["secret"]}', "not an object of objects"),
        (b'{"data-root": ["secret"]}', "is not text"),
        (b'{"a": "secret\xe9"}', "not JSON text"),
        (b" " * (1 << 20), "larger than the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_daemon_json_is_named_and_not_quoted(text, words):
    with pytest.raises(ValueError, match=words) as caught:
        parse_config(text)
    assert "secret" not in str(caught.value)


def test_nvidias_own_entries_are_left_as_they_are_and_a_dead_one_is_mended():
    for entry in (
        {"path": "nvidia-container-runtime", "runtimeArgs": []},
        {"path": "/usr/bin/nvidia-container-runtime", "args": []},
    ):
        config = {"runtimes": {"nvidia": entry}, "default-runtime": "nvidia"}
        assert with_runtime(config) == config
    assert (
        with_runtime({"runtimes": {"nvidia": {"path": "/gone"}}})["runtimes"]["nvidia"]["path"]
        == "nvidia-container-runtime"
    )


def test_only_containerds_own_root_changes():
    table = '[plugins.a]\n  root = "/theirs"\n'
    assert (
        with_store(f"#root = \"/a\"\nroot = '/b' # mine\nversion = 2\n{table}", "/c")
        == f'root = "/c"\n#root = "/a"\nversion = 2\n{table}'
    )


@pytest.mark.parametrize(
    ("version", "files", "is_named"),
    [
        ("28.0.1", {MODULES: "kernel/iptable_nat.ko:\n"}, True),
        ("29.1.3", {"/proc/config.gz": gzip.compress(b"# CONFIG_IP_NF_RAW is not set\n")}, True),
        ("27.5.1", {MODULES: "kernel/iptable_nat.ko:\n"}, False),
        ("28.2.2", {MODULES: "kernel/iptable_raw.ko.zst:\n"}, False),
        ("28.2.2", {MODULES: "a.ko:\n", "/proc/config.gz": gzip.compress(b"CONFIG_IP_NF_RAW=y\n")}, False),
        ("28.2.2", {MODULES: "a.ko:\n", "/sys/module/iptable_raw/refcnt": "0"}, False),
        ("28.2.2", {}, False),
    ],
)
def test_the_kernel_is_asked_for_the_raw_table(tmp_path, version, files, is_named):
    assert bool(raw_table_problem(version, Root(str(write_tree(tmp_path, files))))) == is_named


def _split_the_link(folder):
    shutil.copy2(folder / "a/two", folder / "a/new")
    (folder / "a/new").replace(folder / "a/two")


def _flip_a_byte(folder):
    (folder / "other").write_text("y")
    os.utime(folder / "other", (0, 0))


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (_split_the_link, "hard links"),
        (_flip_a_byte, "other differs in its contents"),
        (lambda folder: (folder / "other").chmod(0o600), "kind or mode"),
        (lambda folder: (folder / "other").unlink(), "other is missing"),
        (lambda folder: (folder / "0").touch(), "0 is only in the copy"),
    ],
)
def test_a_copy_that_differs_is_found(tmp_path, damage, words):
    source, target = write_tree(tmp_path / "source", {"a/one": "x", "other": "x"}), tmp_path / "target"
    (source / "a/two").hardlink_to(source / "a/one")
    os.utime(source / "other", (0, 0))
    shutil.copytree(source, target, ignore=lambda *_: ["two"])
    (target / "a/two").hardlink_to(target / "a/one")
    assert trees.difference(str(source), str(target)) is None
    damage(target)
    assert words in trees.difference(str(source), str(target))
