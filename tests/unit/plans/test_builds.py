import io
import json
import mmap
import os
import subprocess
import sys
import tarfile
import zipfile

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal
from ansible_collections.edgeml.jetson.plugins.module_utils._base.units import GIB
from ansible_collections.edgeml.jetson.plugins.module_utils._builder import runner as build_runner
from ansible_collections.edgeml.jetson.plugins.module_utils._builder.folder import BuildFolder, telling_lines
from ansible_collections.edgeml.jetson.plugins.module_utils._builder.tools import jobs_for
from ansible_collections.edgeml.jetson.plugins.module_utils._environment.in_use import programs_using
from ansible_collections.edgeml.jetson.plugins.module_utils._environment.venv import Environment
from ansible_collections.edgeml.jetson.plugins.module_utils._formats.archives import unpack_tree
from ansible_collections.edgeml.jetson.plugins.plugin_utils._catalog.entries import shipped_entries, torchvision_tag_for
from ansible_collections.edgeml.jetson.plugins.plugin_utils._plan.election import announcements, elect
from ansible_collections.edgeml.jetson.plugins.plugin_utils._plan.text import told
from ansible_collections.edgeml.jetson.plugins.plugin_utils._settings.read import read_settings
from ansible_collections.edgeml.jetson.plugins.plugin_utils._store.packing import folder_sha256, pack_git_tag

from simulator import run, write_tree
from tests.support.plans import BOTH, PASSED, facts_of, plan_for

NANO = {"facts": facts_of("32.7.6", ("10.2",), "8.2.1", soc="tegra210", python="3.6.9")}
NANO["facts"]["gpu"] = {"compute_capability": "5.3", "source": "soc"}
OURS = dict.fromkeys(BOTH, "ours")


def builds(*arguments, **options):
    result = plan_for(*arguments, **options)
    assert result.refusal is None
    return {line.title: line for line in result.plan.builds}


def test_torch_is_built_after_magma_and_before_what_is_compiled_against_it():
    asked = {"jetson_pytorch_build": True, "jetson_magma_enabled": True}
    found = builds(OURS, **asked, jetson_pytorch_extensions="git+https://example.com/ops.git@v1")
    assert list(found) == ["MAGMA v2.9.0", "torch v2.5.0", "torchvision v0.20.0", "ops-v1"]
    assert found["torch v2.5.0"].optional_apt == ["libcudnn9-dev-cuda-12"]
    assert builds(OURS, jetson_pytorch_build=True)["torchvision v0.20.0"].key != found["torchvision v0.20.0"].key


def test_magma_beside_a_prebuilt_torch_is_warned_of():
    result = plan_for(OURS, jetson_magma_enabled=True)
    assert [line.title for line in result.plan.builds] == ["MAGMA v2.9.0"]
    assert "Set jetson_pytorch_build too" in told(result).cautions[0]


def test_a_kind_is_what_affects_the_bytes(tmp_path):
    def key(change=None, **variables):
        return next(iter(builds(facts={**NANO["facts"], **(change or {})}, **variables).values())).key

    own = {"jetson_build_sources": {"name": "torchvision", "version": "v0.11.1", "path": str(tmp_path)}}
    keys = [key(), key({"gpu": {"compute_capability": "6.2", "source": "soc"}}), key({"l4t": "32.6.1"}), key(**own)]
    write_tree(tmp_path, {"setup.py": "edited"})
    assert len({*keys, key(**own)}) == 5
    assert key({"memory_mb": 1980, "l4t": "32.7.1"}, jetson_build_jobs=1, jetson_user="u") == keys[0]


def test_what_cannot_be_compiled_is_refused():
    assert "needs Python 3.8" in plan_for(**NANO, jetson_pytorch_build=True, jetson_pytorch_version="v2.1").refusal
    unknown = {**NANO["facts"], "gpu": {"compute_capability": None, "source": None}}
    assert "GPU is unknown" in plan_for(facts=unknown).refusal
    cpu_only = {"cuda": "none", "torch": {"url": "https://example.com/torch-2.3.0-cp310-none-any.whl"}}
    assert "CPU-only torch" in plan_for(jetson_pytorch_wheels=cpu_only, jetson_pytorch_extensions="/ops").refusal


def test_a_loaded_torch_is_replaced_only_when_allowed():
    loaded = {"in_use": {"torch": ["python drive.py (pid 7)"]}}
    assert plan_for(OURS, **loaded).refusal is None
    assert plan_for({"torch": "foreign"}, PASSED, **loaded).refusal is None
    assert "loaded by python drive.py (pid 7)" in plan_for(OURS, **loaded, jetson_pytorch_version="2.10").refusal
    assert plan_for(OURS, **loaded, jetson_pytorch_version="2.10", jetson_pytorch_replace_in_use=1).refusal is None


def test_a_loaded_extension_is_found_by_its_library_whatever_that_is_called(tmp_path):
    site, library = tmp_path / "lib/python3.10/site-packages", "kernels/_ops.so"
    record = {
        "fast_ops-1.dist-info/METADATA": "Name: fast-ops\nVersion: 1\n",
        "fast_ops-1.dist-info/RECORD": f"{library},,",
    }
    write_tree(site, {**record, library: "code"})
    environment = Environment(str(tmp_path), "3.10")
    environment.state["packages"]["fast-ops"] = {}
    assert programs_using(environment) == {"fast-ops": []}
    with open(site / library, "rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ):
        (program,) = programs_using(environment)["fast-ops"]
    assert f"(pid {os.getpid()}" in program


def test_every_torch_of_the_map_has_a_torchvision_source():
    assert [entry.torch.version for entry in shipped_entries() if not entry.torchvision_tag] == []
    assert [torchvision_tag_for(version) for version in ("2.1.2", "2.1.7", "2.5.0a0+x", "9.0")] == [
        "v0.16.2",
        "v0.16.0",
        "v0.20.0",
        None,
    ]


def test_the_roomiest_board_builds_unless_another_is_already_at_it():
    line = builds(**NANO)["torchvision v0.11.1"]
    boards = {"a": line, "b": line._replace(memory_mb=16000), "c": line._replace(memory_mb=64000, fits=False)}
    assert elect(boards) == "b"
    assert elect({**boards, "d": line._replace(is_under_way=True)}) == "d"
    assert elect({"z": line, "y": line}) == "y"
    (sentence,) = announcements({name: [each] for name, each in boards.items()})
    assert sentence.startswith("torchvision v0.11.1 will be compiled on b, in /d/builds/torchvision-")
    assert sentence.endswith("on a Nano, by owners' reports. a, c will get the result.")


@pytest.mark.parametrize(("available", "cores", "jobs"), [(1, 4, 1), (3, 4, 1), (6.5, 6, 3), (60, 12, 12)])
def test_jobs_follow_the_memory(available, cores, jobs):
    assert jobs_for(int(available * GIB), cores, 2 * GIB) == jobs


@pytest.mark.parametrize(
    ("value", "name", "place"),
    [
        ("git+https://example.com/a/Ops.git@v1.0", "Ops-v1.0", ("https://example.com/a/Ops.git", "v1.0")),
        ("git@example.com:a/ops.git@v2", "ops-v2", ("git@example.com:a/ops.git", "v2")),
        (
            {"git": "https://example.com/ops/", "tag": "rel/1", "name": "mine"},
            "mine",
            ("https://example.com/ops/", "rel/1"),
        ),
        ("https://example.com/ops-1.tar.gz", "ops-1", (None, None)),
        ("/src/ops/", "ops", (None, None)),
    ],
)
def test_spellings_of_an_extension(value, name, place):
    (extension,) = read_settings({"jetson_pytorch_extensions": value}).extensions
    assert (extension.name, (extension.source.git, extension.source.tag)) == (name, place)


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("git+https://example.com/ops.git", "needs a tag"),
        ("git@example.com:a/ops.git", "needs a tag"),
        ({"git": "https://example.com/ops", "tag": "--upload-pack=x"}, "needs a tag"),
        ({"git": "https://example.com/ops", "branch": "main"}, "unknown key 'branch'"),
        ({"git": "https://example.com/ops", "tag": 1.1}, "Put it in quotes"),
        ({"name": "ops"}, "where the source is"),
        ({"path": "/ops", "subdirectory": "a/../.."}, "inside the source"),
        ({"path": "/ops", "environment": {"A B": 1}}, "not the name of a variable"),
        ({"path": "/ops", "options": "--a='b"}, "quote that is not closed"),
        (["/a/ops", "/b/ops"], "'ops' is taken"),
    ],
)
def test_bad_extensions(value, message):
    with pytest.raises(Refusal, match=f"jetson_pytorch_extensions.*{message}"):
        read_settings({"jetson_pytorch_extensions": value})


def test_a_folders_hash_follows_its_source_alone(tmp_path):
    plain = write_tree(tmp_path / "a", {"setup.py": "x", "src/build/k.cu": "k"})
    used = {"setup.py": "x", "src/build/k.cu": "k", "build/k.o": "", ".git/HEAD": "", "a.egg-info/x": ""}
    assert folder_sha256(plain) == folder_sha256(write_tree(tmp_path / "b", used))
    assert folder_sha256(plain) != folder_sha256(write_tree(tmp_path / "b", {"src/build/k.cu": "j"}))


def test_a_git_tag_comes_with_its_submodules_and_a_branch_is_refused(tmp_path, monkeypatch):
    for name, value in {"COUNT": "1", "KEY_0": "protocol.file.allow", "VALUE_0": "always"}.items():
        monkeypatch.setenv(f"GIT_CONFIG_{name}", value)

    def git(folder, *commands):
        for command in commands:
            run("git", "-C", folder, "-c", "user.name=t", "-c", "user.email=t@example.com", *command.split())

    inner, outer = write_tree(tmp_path / "inner", {"h.h": "h"}), write_tree(tmp_path / "outer", {"setup.py": "tagged"})
    git(inner, "init", "add .", "commit -m a")
    git(outer, "init -b main", f"submodule add {inner} third", "add .", "commit -m a", "tag -a v1 -m v1")
    write_tree(outer, {"setup.py": "later"})
    git(outer, "commit -am b")

    for name in "ab":
        pack_git_tag(str(outer), "v1", tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    unpack_tree(str(tmp_path / "a"), str(tmp_path / "tree"))
    assert [(tmp_path / "tree" / name).read_text() for name in ("setup.py", "third/h.h")] == ["tagged", "h"]
    with pytest.raises(Refusal, match="no tag main"):
        pack_git_tag(str(outer), "main", tmp_path / "c")


def test_an_archive_writes_only_inside_its_folder(tmp_path):
    def archive(*members):
        with tarfile.open(tmp_path / "a.tar", "w") as tar:
            for name, link in members:
                member = tarfile.TarInfo(name)
                member.type, member.linkname = (tarfile.SYMTYPE, link) if link else (tarfile.REGTYPE, "")
                tar.addfile(member, io.BytesIO())
        return str(tmp_path / "a.tar")

    with pytest.raises(Refusal, match="outside"):
        unpack_tree(archive(("top/../../escaped", None)), str(tmp_path / "tree"))
    unpack_tree(archive(("top/link", str(tmp_path)), ("top/link/escaped", None)), str(tmp_path / "tree"))
    assert sorted(os.listdir(tmp_path)) == ["a.tar", "tree"]

    with zipfile.ZipFile(tmp_path / "a.zip", "w") as made:
        made.writestr("setup.py", "zipped")
    unpack_tree(str(tmp_path / "a.zip"), str(tmp_path / "tree"))
    assert (tmp_path / "tree/setup.py").read_text() == "zipped"


def run_runner(folder, script, **order):
    signs = {"bad_signs": [], "good_signs": [], "signs_end": None, "cuda": "", "verbatim_variables": {}}
    steps = {"steps": [["Compile", ["sh", "-c", script], ".", []]], "variables": {"PATH": os.defpath, "N": "{jobs}"}}
    status = {"format": 1, "state": "running", "jobs": 4, "seen": [], "notes": [], "step": "Start"}
    status |= {"log_start": 0, "is_spoiled": False, "started": 0.0}
    write_tree(folder, {"order.json": json.dumps({**signs, **steps, **order}), "status.json": json.dumps(status)})
    (folder / "ballast").touch()
    subprocess.run([sys.executable, "-I", build_runner.__file__, folder, "0"], input=b"", check=True, timeout=120)
    return BuildFolder(str(folder)).status()


@pytest.mark.parametrize(
    ("script", "state", "jobs"),
    [
        ("[ $N = 1 ] || { echo 'c++: fatal error: Killed signal terminated program cc1plus'; exit 1; }", "done", 1),
        ("[ $N = 2 ] || { echo \"nvcc error   : 'cicc' died due to signal 9\"; exit 1; }", "done", 2),
        ("kill -9 $$", "failed", 1),
        ("echo 'error: no'; exit 1", "failed", 4),
    ],
)
def test_only_a_lack_of_memory_lowers_the_jobs(tmp_path, script, state, jobs):
    status = run_runner(tmp_path, script)
    assert (status["state"], status["jobs"]) == (state, jobs)


@pytest.mark.parametrize("script", ["echo END; sleep 3600", "true"])
def test_a_summary_that_lacks_a_good_sign_stops_the_build(tmp_path, script):
    status = run_runner(tmp_path, script, good_signs=[["CUDA: ON", "CUDA is not on"]], signs_end="^END")
    assert (status["reason"], status["is_spoiled"]) == ("CUDA is not on", True)


def test_the_first_error_is_shown_from_under_a_long_log():
    log = "g++ -Werror=return-type -c a.cpp\na.cpp:3: error: boom\n" + "noise\n" * 999 + "ninja: build stopped"
    assert telling_lines(log).splitlines() == ["a.cpp:3: error: boom", "...", *["noise"] * 4, "ninja: build stopped"]
