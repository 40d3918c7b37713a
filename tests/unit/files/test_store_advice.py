"""Each test is refused by the store or the lock file, does just what the refusal says, and then succeeds."""

import json
import shutil
from dataclasses import replace

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal
from ansible_collections.edgeml.jetson.plugins.plugin_utils._catalog.files import File
from ansible_collections.edgeml.jetson.plugins.plugin_utils._settings.read import read_settings

from simulator import write_tree
from simulator.stand_ins.wheels import make_wheel, sha256
from tests.unit.files.test_lock_file import ORIN, kind, obtain, resolver

UPDATE = "run once with -e jetson_lock_update=true"
WHEEL = "a-1-py3-none-any.whl"


@pytest.fixture
def store(tmp_path, origin, monkeypatch):
    monkeypatch.setenv("PIP_INDEX_URL", f"{origin.url}/simple")

    def opened(name="store", **variables):
        given = {"cache_dir": str(tmp_path / name), "lock_file": str(tmp_path / "lock"), **variables}
        return read_settings({f"jetson_{key}": value for key, value in given.items()}).store(ORIN)

    return opened


@pytest.fixture
def served(tmp_path, origin):
    def serving(content, name="a.tar"):
        return File(name, (f"{origin.url}/{name}",)), sha256(write_tree(tmp_path, {name: content}) / name)

    return serving


def refused(advice):
    return pytest.raises(Refusal, match=advice)


def test_making_the_lock_file_and_adding_to_it(store, served):
    for name, advice in (("a.tar", f"to make it, {UPDATE}"), ("b.tar", f"To add that, {UPDATE}")):
        file, expected = served(name, name)
        with refused(advice):
            obtain(store(), file)
        obtain(store(lock_update=True), file)
        assert obtain(store(), file) == expected


def test_deleting_a_damaged_lock_file_keeps_the_hashes_that_the_store_knows(store, served, tmp_path):
    file, first = served("first")
    obtain(store(lock_update=True), file)
    served("second")
    (tmp_path / "lock").write_text("<<<<<<< HEAD")
    with refused(f"delete it and {UPDATE}"):
        obtain(store(), file)
    (tmp_path / "lock").unlink()
    obtain(store(lock_update=True), file)
    assert obtain(store(), file) == first


def test_trusting_a_locked_file_that_has_changed_at_its_address(store, served):
    obtain(store("then", lock_update=True), served("first")[0])
    file, second = served("second")
    with refused(f"its sha256 is {second}.*give its sha256 in an entry of jetson_pytorch_wheels, and {UPDATE}"):
        obtain(store(), file)
    obtain(store(lock_update=True), replace(file, sha256=second))
    assert obtain(store(), replace(file, sha256=second)) == second


def test_going_back_to_a_local_file_or_accepting_the_new_one(store, served, tmp_path):
    file, first = File("a.tar", path=str(tmp_path / "a.tar")), served("first")[1]
    obtain(store(lock_update=True), file)
    served("second")
    with refused(f"Go back to that file, or to accept the new one, {UPDATE}"):
        obtain(store(), file)
    served("first")
    assert obtain(store(), file) == first
    second = served("second")[1]
    obtain(store(lock_update=True), file)
    assert obtain(store(), file) == second


def test_running_again_once_the_address_answers(store, served, tmp_path):
    file, expected = served("first")
    (tmp_path / "a.tar").unlink()
    with refused("Run again"):
        obtain(store(lock_file=None), file)
    served("first")
    assert obtain(store(lock_file=None), file) == expected


def test_running_again_after_a_wheel_was_damaged_on_its_way(store, tmp_path):
    wheel = make_wheel(tmp_path, WHEEL)

    def garbled(folder):
        write_tree(folder, {sha256(wheel): "garbled"})
        return [{"filename": WHEEL, "sha256": sha256(wheel)}]

    with refused("Run again"):
        store(lock_file=None).dependency_set(kind("a"), garbled)
    store(lock_file=None).dependency_set(kind("a"), resolver(wheel))
    assert store().holds(sha256(wheel))


def test_naming_a_bundle_when_offline(store, served):
    file, expected = served("first")
    obtain(store("bundle", lock_file=None), file)
    with refused("Set jetson_cache_dir to a bundle"):
        obtain(store(lock_file=None, offline=True), file)
    assert obtain(store("bundle", lock_file=None, offline=True), file) == expected


def drop_dependencies(lock):
    document = json.loads(lock.read_text())
    for listed in document["kinds"].values():
        listed["dependencies"].clear()
    lock.write_text(json.dumps(document))


@pytest.mark.parametrize("is_same_store", [False, True])
def test_both_ways_on_from_a_locked_wheel_that_the_index_no_longer_gives(store, tmp_path, is_same_store):
    old = make_wheel(tmp_path / "old", WHEEL)
    new = make_wheel(tmp_path / "new", WHEEL, {"a/new.py": ""})
    locked = store("then", lock_update=True).dependency_set(kind("a"), resolver(old))
    if is_same_store:
        shutil.copytree(tmp_path / "then/v1/sets", tmp_path / "store/v1/sets")
    with refused(f"in jetson_mirror, or delete each entry of the lock file's dependencies that lists it, and {UPDATE}"):
        store().dependency_set(kind("a"), resolver(new))
    assert store("mirrored", mirror=str(tmp_path / "then")).dependency_set(kind("a"), resolver(new)) == locked
    drop_dependencies(tmp_path / "lock")
    store(lock_update=True).dependency_set(kind("a"), resolver(new))
    assert store().dependency_set(kind("a"), resolver(old)) == [{"filename": WHEEL, "sha256": sha256(new)}]


def test_building_anew_what_the_store_has_lost(store, tmp_path):
    def build(into, content):
        result = write_tree(tmp_path, {"result": content}) / "result"
        into.add_built("key", result, record := {"filename": "a.tar", "sha256": sha256(result), "cautions": []})
        return record

    build(store("then", lock_update=True), "first")
    with refused(f"to build anew, {UPDATE}"):
        store().check_built("key", "A", print)
    store(lock_update=True).check_built("key", "A", print)
    assert store(lock_update=True).built("key") is None
    second = build(store(lock_update=True), "second")
    store().check_built("key", "A", print)
    assert store().built("key") == second


def test_the_manuals_way_to_newer_dependencies(store, tmp_path):
    old, new = (make_wheel(tmp_path / "simple/a", f"a-{version}-py3-none-any.whl") for version in (1, 2))
    store(lock_update=True).dependency_set(kind("a"), resolver(old))
    drop_dependencies(tmp_path / "lock")
    shutil.rmtree(tmp_path / "store/v1/sets")
    store(lock_update=True).dependency_set(kind("a"), resolver(new))
    assert store().dependency_set(kind("a"), resolver(old)) == [{"filename": new.name, "sha256": sha256(new)}]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_lock_file_still_counts_after_an_edit_on_windows(store, served, tmp_path, encoding):
    file, expected = served("first")
    obtain(store("then", lock_update=True), file)
    (tmp_path / "lock").write_text((tmp_path / "lock").read_text(), encoding=encoding, newline="\r\n")
    assert store().known_hash(file) == expected


def test_a_slip_in_an_edit_of_the_lock_file_is_named_by_its_line(store, served, tmp_path):
    (tmp_path / "lock").write_text('{\n"format": 1,\n"kinds": {,}\n}')
    with refused("damaged at line 3"):
        obtain(store(), served("first")[0])
