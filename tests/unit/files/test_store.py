from concurrent.futures import ThreadPoolExecutor
from queue import Queue

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal
from ansible_collections.edgeml.jetson.plugins.plugin_utils._catalog.entries import parse_entry
from ansible_collections.edgeml.jetson.plugins.plugin_utils._catalog.files import File
from ansible_collections.edgeml.jetson.plugins.plugin_utils._catalog.resolve import Board
from ansible_collections.edgeml.jetson.plugins.plugin_utils._store.inspection import inspector
from ansible_collections.edgeml.jetson.plugins.plugin_utils._store.progress import Awaited
from ansible_collections.edgeml.jetson.plugins.plugin_utils._store.sources import Network
from ansible_collections.edgeml.jetson.plugins.plugin_utils._store.store import Store

from simulator import write_tree
from simulator.stand_ins.wheels import library_archive, make_wheel, sha256, torch_wheel, torchvision_wheel

NAME = "torch-2.3.0-cp310-cp310-linux_x86_64.whl"
VISION = "torchvision-0.18.0-cp310-cp310-linux_x86_64.whl"
BOARD = Board("36.4.3", "tegra234", "x86_64", "3.10")
ARM_ELF = b"\x7fELF" + bytes(14) + b"\xb7\0"


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "store", Network(retries=0))


@pytest.fixture
def obtain(store):
    def call(torch, board=BOARD, **keys):
        entry = parse_entry("entry", {"torch": {"filename": NAME, **torch}, **keys})
        file = next(iter(entry.libraries), entry.wheels[-1].file)
        return store.obtain(file, store.known_hash(file), inspector(file, entry, board), print)

    return call


def test_workers_at_once_download_once(tmp_path, origin, obtain):
    wheel = torch_wheel(tmp_path, NAME)
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(obtain, [{"url": f"{origin.url}/{NAME}"}] * 4))
    assert {(each["sha256"], each["cuda"]) for each in found} == {(sha256(wheel), "12.6")}
    assert len(origin.requests) == 1


def test_a_worker_says_what_it_waits_for_and_when_that_is_over(tmp_path, store):
    file, said = File(NAME, path=str(torch_wheel(tmp_path, NAME))), Queue()
    with ThreadPoolExecutor(1) as pool, store.workspace(file.origin):
        pool.submit(store.obtain, file, None, lambda _: {}, said.put)
        first = said.get(timeout=60)
    assert [(type(text), text) for text in (first, said.get_nowait())] == [(Awaited, NAME), (Awaited, "")]


def test_the_first_hash_is_enforced_even_after_the_file_is_lost(tmp_path, origin, store, obtain):
    torch_wheel(tmp_path, NAME)
    source = {"url": f"{origin.url}/{NAME}"}
    first = obtain(source)["sha256"]
    store.path_of(first).write_text("damaged")
    assert obtain(source)["sha256"] == first

    store.path_of(first).unlink()
    changed = torch_wheel(tmp_path, NAME, files={"torch/new.py": ""})
    with pytest.raises(Refusal, match=f"the first download's was {first}"):
        obtain(source)
    assert obtain({**source, "sha256": sha256(changed)})["sha256"] == sha256(changed)


@pytest.mark.parametrize(
    ("fault", "message"),
    [("html", "HTML page"), ("cut", "cut short"), ("huge", "larger than the limit"), ("absent", "answered 404")],
)
def test_a_bad_download_is_not_recorded_and_the_next_address_is_tried(tmp_path, origin, store, obtain, fault, message):
    wheel, bad = torch_wheel(tmp_path, NAME), f"{origin.url}/{fault}/{NAME}"
    with pytest.raises(Refusal, match=message):
        obtain({"url": bad})
    assert [path.name for path in store.root.iterdir()] == ["work"]
    assert obtain({"urls": [bad, f"{origin.url}/{NAME}"]})["sha256"] == sha256(wheel)


def test_credentials_are_sent_and_never_shown(origin, obtain, capsys):
    with pytest.raises(Refusal) as refusal:
        obtain({"url": origin.url.replace("//", "//me:s3cret@") + f"/{NAME}?token=s3cret"})
    assert origin.logins == ["Basic bWU6czNjcmV0"]
    assert "s3cret" not in str(refusal.value) + capsys.readouterr().out


def test_index_files_follow_the_users_pip_settings(tmp_path, origin, obtain, monkeypatch):
    wheel = torch_wheel(tmp_path / "simple/torch", NAME)
    monkeypatch.setenv("PIP_INDEX_URL", f"{origin.url}/simple")
    with pytest.raises(Refusal, match="the package index"):
        obtain({"index": True, "sha256": "0" * 64})
    assert obtain({"index": True, "sha256": sha256(wheel)})["version"] == "2.3.0"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cuda": None}, "CPU-only"),
        ({"cuda": "11.4"}, "built for CUDA 11.4, but its entry says 12.6"),
        ({"tag": "cp38-cp38-linux_x86_64"}, "for Python 3.8, not 3.10"),
        ({"tag": "cp310-cp310-manylinux2014_aarch64"}, "for the CPU aarch64, not x86_64"),
        ({"files": {"torch/lib/libtorch.so": ARM_ELF}}, "libtorch.so is for the CPU aarch64"),
        ({"files": {"torch/_C.cpython-36m-x86_64-linux-gnu.so": ""}}, "for Python 3.6, not 3.10"),
        ({"version": "1.8.0"}, "it holds torch 1.8.0"),
    ],
)
def test_a_wheel_is_judged_by_its_contents(tmp_path, obtain, options, message):
    with pytest.raises(Refusal, match=message):
        obtain({"path": str(torch_wheel(tmp_path, NAME, **options))}, cuda="12.6")


@pytest.mark.parametrize(("content", "message"), [(b"", "not a wheel"), (b"PK\3\4abc", "cut short")])
def test_other_files_are_not_wheels(tmp_path, obtain, content, message):
    with pytest.raises(Refusal, match=message):
        obtain({"path": str(write_tree(tmp_path, {NAME: content}) / NAME)})


def test_how_a_wheel_gets_its_cuda(tmp_path, obtain):
    modern = {"torch/version.py": "__all__ = ['cuda']\ncuda: Optional[str] = '13.0'\n"}
    bundled = make_wheel(tmp_path / "a", NAME, modern, ["cuda-toolkit[cublas]==13.0.2"])
    assert obtain({"path": str(bundled)})["cuda"] == "bundled"
    assert obtain({"path": str(torch_wheel(tmp_path, NAME, None))}, cuda="none")["cuda"] == "none"


@pytest.mark.parametrize(
    ("options", "message"), [({"cuda": False}, "CPU-only"), ({"torch": "torch (==2.1.0)"}, "built for torch 2.1.0")]
)
def test_torchvision_must_match(tmp_path, obtain, options, message):
    with pytest.raises(Refusal, match=message):
        obtain({"index": True}, torchvision={"path": str(torchvision_wheel(tmp_path, VISION, **options))})


def test_library_archives(tmp_path, obtain):
    archive = library_archive(tmp_path, "a.tar.xz", "libcudss.so.0")
    assert obtain({"index": True}, libraries=[{"path": str(archive)}])["installed_bytes"] > 0
    with pytest.raises(Refusal, match="for the CPU x86_64, not aarch64"):
        obtain({"index": True}, Board("36.4.3", None, "aarch64", "3.10"), libraries=[{"path": str(archive)}])
    archive.write_bytes(archive.read_bytes()[:200])
    with pytest.raises(Refusal, match="cut short"):
        obtain({"index": True}, libraries=[{"path": str(archive)}])


def test_a_dependency_set_is_made_once_per_kind_and_again_when_damaged(tmp_path, store, origin, monkeypatch):
    monkeypatch.setenv("PIP_INDEX_URL", f"{origin.url}/simple")
    digest, made = sha256(write_tree(tmp_path, {"w": "wheel"}) / "w"), []

    def make(folder):
        made.append(write_tree(folder, {digest: "wheel"}))
        return [{"filename": "a-1-py3-none-any.whl", "sha256": digest}]

    for kind in ("orin", "orin", "nano"):
        store.dependency_set(kind, make)
    assert len(made) == 2
    store.path_of(digest).write_text("damaged")
    store.dependency_set("orin", make)
    assert store.path_of(digest).read_text() == "wheel"
