"""The lock file, next year: with an empty store, and with origins that have moved on."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._apt.export import in_lockstep
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal
from ansible_collections.edgeml.jetson.plugins.plugin_utils._catalog.files import File, parse_file
from ansible_collections.edgeml.jetson.plugins.plugin_utils._settings.read import read_settings

from simulator import write_tree
from simulator.stand_ins.wheels import make_wheel, sha256

ORIN = {"soc": "tegra234", "machine": "aarch64", "l4t": "36.4.3"}


def kind(*requirements, constraints=("numpy<2",), cuda="12.6", l4t="36.4.3"):
    asked = {"requirements": list(requirements), "constraints": list(constraints)}
    return ["aarch64", l4t, cuda, "8.7", "3.10", "2.35", asked]


@pytest.fixture
def store(tmp_path, origin, monkeypatch):
    monkeypatch.setenv("PIP_INDEX_URL", f"{origin.url}/simple")

    def opened(name, update=False, check_mode=False, **variables):
        given = {"cache_dir": str(tmp_path / name), "lock_file": str(tmp_path / "lock"), "lock_update": update}
        settings = read_settings({f"jetson_{key}": value for key, value in {**given, **variables}.items()})
        return settings.store(ORIN, check_mode)

    return opened


def obtain(store, file):
    return store.obtain(file, None, lambda _: {}, print)["sha256"]


def resolver(*wheels):
    def make(folder):
        return [{"filename": each.name, "sha256": shutil.copy(each, folder / sha256(each)).name} for each in wheels]

    return make


def test_it_gives_the_same_bytes_or_fails(store, origin, tmp_path):
    write_tree(tmp_path, {"a.tar": "first", "b.tar": "b"})
    url = origin.url.replace("//", "//me:{}@") + "/a.tar?key=s3cret"
    file = File("a.tar", (url.format("s3cret"),))
    with pytest.raises(Refusal, match="There is no lock file"):
        obtain(store("now"), file)
    obtain(store("now", update=True, check_mode=True), file)
    assert not (tmp_path / "lock").exists()

    first = obtain(store("now", update=True), file)
    text = (tmp_path / "lock").read_text()
    (entry,) = json.loads(text)["kinds"]["tegra234 aarch64 L4T 36.4.3"]["files"]
    assert (entry["from"], entry["sha256"], "s3cret" in text) == (f"{origin.url}/a.tar", first, False)

    assert obtain(store("new password"), File("a.tar", (url.format("other"),))) == first
    assert obtain(store("new host"), File("a.tar", ((tmp_path / "a.tar").as_uri(),), first)) == first
    with pytest.raises(Refusal, match=r"does not have b\.tar from http.*jetson_lock_update"):
        obtain(store("later"), File("b.tar", (f"{origin.url}/b.tar",)))
    write_tree(tmp_path, {"a.tar": "second"})
    for update in (False, True):
        with pytest.raises(Refusal, match=f"it has changed.*the lock file's is {first}"):
            obtain(store("later", update), file)
    assert obtain(store("later", mirror=str(tmp_path / "now")), file) == first
    assert (tmp_path / "lock").read_text() == text


def test_a_local_file_is_locked_wherever_the_repository_lies(store, tmp_path):
    def file_in(folder, content):
        return parse_file(
            "f", {"path": "wheels/a.tar"}, [str(write_tree(tmp_path / folder, {"wheels/a.tar": content}))]
        )

    first = obtain(store("a", update=True), file_in("mine", "first"))
    assert obtain(store("b"), file_in("yours", "first")) == first
    with pytest.raises(Refusal, match=r"a\.tar has changed"):
        obtain(store("b"), file_in("yours", "second"))
    assert obtain(store("b", update=True), file_in("yours", "second")) != first
    assert first not in (tmp_path / "lock").read_text()


def test_dependencies_stay_at_their_versions(store, tmp_path):
    old, new = (make_wheel(tmp_path / "simple/a", f"a-{version}-py3-none-any.whl") for version in (1, 2))
    files = store("now", update=True).dependency_set(kind("a"), resolver(old))
    assert store("later").dependency_set(kind("a"), resolver(new)) == files
    assert store("later").holds(sha256(old))
    assert store("later").dependency_set(kind("a", constraints=[], cuda=None), resolver(new)) == files
    with pytest.raises(Refusal, match=r"does not have the Python dependencies.*L4T 36\.4\.3, not 36\.4\.4; without b"):
        store("later").dependency_set(kind("a", "b", l4t="36.4.4"), resolver(new))

    only_on_the_boards_index = old.rename(tmp_path / old.name)
    assert store("other index").dependency_set(kind("a"), resolver(only_on_the_boards_index)) == files
    with pytest.raises(Refusal, match=r"no longer gives the a-1-py3-none-any\.whl"):
        store("withdrawn").dependency_set(kind("a"), resolver(make_wheel(tmp_path, old.name, {"a/new.py": ""})))


def test_a_build_is_not_made_again_behind_the_lock_files_back(store, tmp_path):
    def build(into, content):
        result = write_tree(tmp_path, {"result": content}) / "result"
        into.add_built("key", result, record := {"filename": "a.tar", "sha256": sha256(result), "cautions": []})
        return record

    first = build(store("now", update=True), "first")
    build(store("later", lock_file=None), "second")
    with pytest.raises(Refusal, match="a build of A that the store lacks"):
        store("later").check_built("key", "A", print)
    with pytest.raises(Refusal, match="does not have a build of B"):
        store("later").check_built("other", "B", print)
    store("later", mirror=str(tmp_path / "now")).check_built("key", "A", print)
    assert store("later").built("key") == first

    store("now").path_of(first["sha256"]).write_text("damaged")
    store("now", update=True).check_built("key", "A", print)
    assert store("now").built("key") is None


def test_runs_at_once_lose_no_entry(store, tmp_path):
    files = [File(f"{n}.tar", path=str(write_tree(tmp_path, {f"{n}.tar": str(n)}) / f"{n}.tar")) for n in range(16)]
    with ThreadPoolExecutor(8) as pool:
        hashes = list(pool.map(lambda file: obtain(store(file.filename[0], update=True), file), files))
    assert [each for each in hashes if each not in (tmp_path / "lock").read_text()] == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<<<<<<< HEAD", "is damaged"),
        ('{"format": 1, "kinds": {"a": {"files": [{"sha256": "../x"}]}}}', "is damaged"),
        ('{"format": 2}', "newer edgeml.jetson"),
    ],
)
def test_a_file_that_is_no_lock_file_is_not_overwritten(store, tmp_path, text, message):
    write_tree(tmp_path, {"lock": text})
    with pytest.raises(Refusal, match=message):
        obtain(store("now", update=True), File("a", path=str(tmp_path / "lock")))
    assert (tmp_path / "lock").read_text() == text


def test_a_bundle_takes_what_must_be_upgraded_together():
    needs = {"libgomp1": "gcc-12-base (= 12.1), libc6 (>= 2)", "g++": "libgomp1:any (= 12.1)", "bash": "libc6 (>= 2)"}
    installed = [{"Package": name, "Depends": line, "Pre-Depends": ""} for name, line in reversed(needs.items())]
    assert in_lockstep({"gcc-12-base", "libc6"}, installed) == {"libgomp1", "g++"}
