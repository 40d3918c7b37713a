"""Bundles, lock files and holds, on simulated boards."""

import json
import shutil
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from ansible_collections.edgeml.jetson.plugins.plugin_utils._catalog.entries import pip_for
from ansible_collections.edgeml.jetson.plugins.plugin_utils._store.store import Store

from simulator import run, write_tree
from simulator.downloads.interpreter import ARCHIVE, private_python
from simulator.offline import cut_off, offline_play
from simulator.origin import serve
from simulator.plays import VENV, play, reach
from simulator.stand_ins.sample_wheels import vision_from_source
from simulator.stand_ins.wheels import make_wheel, pair_entry, rehosted_entry, sha256, torchvision_wheel

pytestmark = pytest.mark.slow
SECRETS = "me:s3cret@"


@contextmanager
def read_only(folder):
    run("mount", "--bind", "-o", "ro", folder, folder)
    try:
        yield
    finally:
        run("umount", folder)


def everything_in(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def test_a_bundle_takes_a_fresh_board_to_a_passing_verify_with_no_network(start, tmp_path, origin):
    lab, field, bundle = start("orin"), start("orin"), tmp_path / "made/bundle"
    entry = rehosted_entry("2.5.0a0", tmp_path, origin.url.replace("//", f"//{SECRETS}"))
    entry["apt"] = ["libopenblas0"]
    del entry["torchvision"]["sha256"]
    make_wheel(tmp_path / "private", "private-1-py3-none-any.whl", requires=["six"])
    # The board that is asked has all that a fresh one lacks.
    lab.root("apt-get update && apt-get install -y --no-install-recommends cuda-toolkit-12-6 libopenblas0")
    before = lab.snapshot()
    with serve(tmp_path / "private", lab.gateway()) as private:
        address = f"http://{SECRETS}{urlsplit(private.url).netloc}/private-1-py3-none-any.whl?key=s3cret"
        variables = {"jetson_pytorch_wheels": [entry], "jetson_pytorch_packages": [f"private @ {address}"]}
        places = {"jetson_cache_dir": str(tmp_path / "made/store"), "jetson_bundle_dir": str(bundle)}
        lock = {"jetson_lock_file": str(tmp_path / "made/jetson.lock")}
        hosts = {"lab": reach(lab, **variables, **places, **lock, jetson_lock_update=True)}
        made = play("bundle.yml", hosts, "-vvvvv").succeeded()
    assert set(private.logins) == {"Basic bWU6czNjcmV0"}
    assert lab.snapshot() == before
    assert "s3cret" not in lab.root("journalctl --no-pager").stdout
    assert play("bundle.yml", hosts).succeeded().changes == []
    assert len(origin.requests) == len(set(origin.requests)) == 3

    pid, bundle = cut_off(field), bundle.rename(tmp_path / "made/carried")
    variables |= {**lock, "jetson_offline": True, "jetson_cache_dir": str(bundle), "jetson_l4t_hold": True}
    variables["jetson_report_dir"] = str(tmp_path / "made/reports")
    fresh = field.snapshot()
    (kind,) = json.loads((tmp_path / "made/jetson.lock").read_text())["kinds"].values()
    (apt,) = (json.loads(path.read_text()) for path in bundle.glob("v1/apt/*"))
    hashes = {file["filename"]: file["sha256"] for file in [*kind["files"], *kind["dependencies"][0]["files"]]}
    hashes |= {package["package"]: package["sha256"] for package in apt["packages"]}
    for lost in ("torch-", "six-", "libopenblas0="):
        name = next(name for name in hashes if name.startswith(lost))
        aside = (bundle / "v1/files" / hashes[name]).rename(tmp_path / "aside")
        assert name in offline_play("site.yml", field, pid, variables).failures["field"]
        aside.rename(bundle / "v1/files" / hashes[name])
    assert field.snapshot() == fresh

    with read_only(bundle):
        installed = offline_play("site.yml", field, pid, variables, "-vvvvv", "--diff").succeeded()
        assert offline_play("site.yml", field, pid, variables).succeeded().changes == []
    assert "torch ok, torchvision ok, numpy ok, private ok" in installed.text
    assert field.root("apt-mark showhold; dpkg --audit; ls /var/cache/apt | grep edgeml", check=False).stdout == (
        "nvidia-l4t-core\n"
    )
    assert len(origin.requests) == 3
    assert "s3cret" not in made.output + installed.output + json.dumps([made.events, installed.events])
    assert b"s3cret" not in everything_in(tmp_path / "made")
    places = f"{VENV}/ /etc /var/lib /var/log /var/tmp /tmp /home /root"
    assert field.root(f"grep -rl s3cret {places}; journalctl | grep s3cret", check=False).stdout == ""


@pytest.mark.parametrize("named_by", ["url", "path"])
def test_a_nano_gets_its_interpreter_and_what_was_compiled_from_a_bundle(start, tmp_path, named_by):
    lab, field, sources = start("nano"), start("nano"), tmp_path / "sources"
    entry, interpreter = pair_entry(sources, "3.6", "1.10.0", "10.2"), private_python()
    # Offline, this address is out of reach, and the files that are named by path are gone.
    with serve(ARCHIVE.parent) as server:
        variables = vision_from_source(entry, sources / "vision", "0.11.1")
        variables["jetson_bootstrap_python"] = {
            "url": {**interpreter, "url": f"{server.url}/{ARCHIVE.name}"},
            "path": {"path": shutil.copy(ARCHIVE, sources)},
        }[named_by]
        places = {"jetson_cache_dir": str(tmp_path / "store"), "jetson_bundle_dir": str(tmp_path / "bundle")}
        hosts = {"lab": reach(lab, **variables, **places)}
        unbuilt = play("bundle.yml", hosts)
    assert "the store has no torchvision v0.11.1 for this kind of board. Run site.yml" in unbuilt.failures["lab"]

    # A stand-in for the build, which test_builds.py runs.
    (build,) = unbuilt.result_of("Make the plan")["plan"]["builds"]
    wheel = torchvision_wheel(tmp_path, "torchvision-0.11.1-cp36-cp36m-linux_x86_64.whl")
    record = {"filename": wheel.name, "version": "0.11.1", "requires": ["numpy", "pillow"], "cautions": []}
    Store(tmp_path / "store").add_built(build["key"], wheel, {**record, "sha256": sha256(wheel)})
    packages = set(lab.root("dpkg-query --show").stdout.splitlines())
    play("bundle.yml", hosts).succeeded()
    assert set(lab.root("dpkg-query --show").stdout.splitlines()) ^ packages == {"python3-distutils\t1:3.6"}

    shutil.rmtree(sources)
    variables |= {"jetson_offline": True, "jetson_cache_dir": str(tmp_path / "bundle")}
    installed = offline_play("site.yml", field, cut_off(field), variables).succeeded()
    assert "Gave Ansible a private interpreter" in installed.text
    assert "1.10.0 0.11.1 skipped ok" in installed.text


def test_a_lock_file_made_afterwards_gives_another_controller_the_same_versions(start, tmp_path):
    first, second = start("orin"), start("orin")
    make_wheel(tmp_path / "wheels", "edgeml_test_gear-98-py3-none-any.whl")
    own = make_wheel(tmp_path / "wheels", "own-1-py3-none-any.whl", requires=["edgeml_test_gear"])
    newer = make_wheel(tmp_path, "edgeml_test_gear-99-py3-none-any.whl")
    for board, more in ((first, []), (second, [newer])):
        board.write({f"/srv/wheels/{path.name}": path.read_bytes() for path in [*own.parent.iterdir(), *more]})
        board.root("echo 'find-links = /srv/wheels' >> /etc/pip.conf")
    variables = {
        "jetson_pytorch_wheels": [pair_entry(tmp_path, "3.10", cuda=None)],
        "jetson_pytorch_packages": [f"own @ file:///srv/wheels/{own.name}"],
        "jetson_cache_dir": str(tmp_path / "store"),
    }
    play("site.yml", {"first": reach(first, **variables)}, "--tags=pytorch").succeeded()
    variables["jetson_lock_file"] = str(tmp_path / "jetson.lock")
    play("site.yml", {"first": reach(first, **variables, jetson_lock_update=True)}, "--tags=preflight").succeeded()

    # This controller's index has pip and nothing else, so a board must fetch the locked versions.
    pip = pip_for("3.10").file
    write_tree(tmp_path, {f"simple/pip/{pip.filename}": Store(tmp_path / "store").path_of(pip.sha256).read_bytes()})
    variables["jetson_cache_dir"], before = str(tmp_path / "empty"), second.snapshot()
    with serve(tmp_path) as index:
        controller = {"PIP_INDEX_URL": f"{index.url}/simple"}
        hosts = {"second": reach(second, **variables, jetson_pytorch_jupyter=True)}
        refusal = play("site.yml", hosts, "--tags=pytorch", variables=controller).failures["second"]
        assert "does not have the Python dependencies" in refusal
        assert "without ipykernel" in refusal
        assert second.snapshot() == before
        play("site.yml", {"second": reach(second, **variables)}, "--tags=pytorch", variables=controller).succeeded()
    assert (
        second.ssh(f"{VENV}/bin/python -c 'import edgeml_test_gear; print(edgeml_test_gear.__version__)'").stdout
        == "98\n"
    )


def test_a_lock_file_made_afterwards_covers_the_users_own_environment(start, tmp_path):
    first, second = start("orin"), start("orin")
    for board in first, second:
        board.ssh("python3 -m venv --without-pip env")
    variables = {
        "jetson_pytorch_venv": "~/env",
        "jetson_pytorch_wheels": [pair_entry(tmp_path, "3.10", cuda=None, requires=["six"])],
        "jetson_cache_dir": str(tmp_path / "store"),
    }
    play("site.yml", {"first": reach(first, **variables)}, "--tags=pytorch").succeeded()
    variables["jetson_lock_file"] = str(tmp_path / "jetson.lock")
    play("site.yml", {"first": reach(first, **variables, jetson_lock_update=True)}, "--tags=preflight").succeeded()

    play("site.yml", {"second": reach(second, **variables)}, "--tags=pytorch").succeeded()
    assert second.ssh("env/bin/python -c 'import six, torch; print(torch.__version__)'").stdout == "2.3.0\n"
