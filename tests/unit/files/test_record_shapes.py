"""Records that are JSON, but not what was written: each part in turn is lost or of another type."""

import json
from pathlib import Path

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal
from ansible_collections.edgeml.jetson.plugins.plugin_utils._catalog.files import File
from ansible_collections.edgeml.jetson.plugins.plugin_utils._catalog.wheel_names import WheelName
from ansible_collections.edgeml.jetson.plugins.plugin_utils._store.inspection import check_gpu_code
from ansible_collections.edgeml.jetson.plugins.plugin_utils._store.lock_file import LockFile
from ansible_collections.edgeml.jetson.plugins.plugin_utils._store.store import Store

from simulator import write_tree
from simulator.stand_ins.wheels import sha256, torch_wheel

NAME = "torch-2.3.0-cp310-cp310-linux_x86_64.whl"
HASH = "a" * 64
BUILT = {"filename": NAME, "sha256": HASH, "version": "2.3.0", "requires": ["numpy"], "cautions": ["Unproven."]}
PACKAGE = {"package": "libomp5", "sha256": HASH, "bytes": 9, "control": "Package: libomp5\n"}
RECORDS = [
    ("pins", {"sha256": HASH}),
    ("sets", {"files": [{"filename": NAME, "sha256": HASH}]}),
    ("libraries", {"name": "a.so", "sass": ["sm_87"], "ptx": ["sm_90a"], "needed": ["libc.so.6"], "problem": None}),
    ("builds", BUILT),
    ("builds", {"filename": "magma-0.tar", "sha256": HASH, "cautions": []}),
    ("sources", True),
    ("apt", {"names": ["libomp5"], "optional": ["python3-venv"], "packages": [PACKAGE]}),
]


def damaged(value):
    yield from (other for other in ({"other": 1}, [[]], "text", 1.5, None) if type(other) is not type(value))
    if isinstance(value, list):
        yield from ([other] for item in value for other in damaged(item))
    for key in value if isinstance(value, dict) else ():
        yield {name: item for name, item in value.items() if name != key}
        yield from ({**value, key: other} for other in damaged(value[key]) if (key, other) != ("problem", "text"))


@pytest.mark.parametrize(("kind", "record"), RECORDS, ids=[kind for kind, _ in RECORDS])
def test_only_a_whole_record_counts(tmp_path, kind, record):
    store = Store(tmp_path)
    store.write(kind, "key", record)
    assert store.read(kind, "key") == record
    for other in damaged(record):
        write_tree(store.root, {f"{kind}/key.json": json.dumps(other)})
        assert store.read(kind, "key") is None, other


@pytest.mark.parametrize("damage", [{"name": "a.so"}, {"more": 1}, {"sass": 87}, {"sass": ["ampere"]}])
def test_a_wheels_libraries_are_read_again(tmp_path, damage):
    store, wheel = Store(tmp_path / "store"), torch_wheel(tmp_path, NAME, archs=["sm_90"])

    def refusal():
        with pytest.raises(Refusal, match="built for sm_90"):
            check_gpu_code(WheelName.parse(NAME), wheel, "8.7", store)
        return {path: path.read_text() for path in store.root.glob("libraries/*")}

    sound = refusal()
    for path, text in sound.items():
        path.write_text(json.dumps(damage if "name" in damage else {**json.loads(text), **damage}))
    assert refusal() == sound != {}


def test_a_build_whose_record_lacks_a_part_is_to_be_built_again(tmp_path):
    store, wheel = Store(tmp_path / "store"), torch_wheel(tmp_path, NAME)
    store.add_built("key", wheel, {**BUILT, "sha256": sha256(wheel), "requires": None})
    store.check_built("key", "torch", print)
    assert store.built("key") is None


def test_a_locked_build_that_lacks_a_part_is_named_as_damage(tmp_path):
    for other in damaged({**BUILT, "key": "key"}):
        kinds = {"orin": {"files": [], "dependencies": [], "builds": [other]}}
        (tmp_path / "lock").write_text(json.dumps({"format": 1, "kinds": kinds}))
        with pytest.raises(Refusal, match="is damaged"):
            LockFile(tmp_path / "lock", False).built("key")


def test_a_part_whose_note_is_damaged_is_fetched_again(tmp_path, origin):
    store, body = Store(tmp_path / "store"), write_tree(tmp_path, {"a.tar": "whole"}) / "a.tar"
    file = File("a.tar", (f"{origin.url}/a.tar",))
    address = sha256(write_tree(tmp_path, {"address": file.urls[0]}) / "address")
    part = Path("work", f"{file.origin}.part")
    write_tree(store.root, {str(part): "wh", f"{part}.json": json.dumps({address: ["tag"]})})
    assert store.obtain(file, None, lambda _: {}, print) == {"sha256": sha256(body)}
