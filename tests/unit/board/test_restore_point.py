import itertools
import os
import re
import shutil
from pathlib import Path

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal
from ansible_collections.edgeml.jetson.plugins.module_utils._environment.restore_point import (
    PENDING,
    PREVIOUS,
    RestorePoint,
)
from ansible_collections.edgeml.jetson.plugins.module_utils._environment.venv import Environment

from simulator import write_tree

SITE = "lib/python3.10/site-packages"
TOUCHED = ["torch", "nvidia-old", "nvidia-new", "helper", "numpy"]


class Cut(Exception):
    pass


def install(venv, name, version, *files, requires=""):
    info = f"{name}-{version}.dist-info"
    metadata = f"Name: {name}\nVersion: {version}\n" + (f"Requires-Dist: {requires}\n" if requires else "")
    record = "".join(f"{path},,\n" for path in (*files, f"{info}/METADATA", f"{info}/RECORD"))
    write_tree(venv / SITE, {**dict.fromkeys(files, version), f"{info}/METADATA": metadata, f"{info}/RECORD": record})


def uninstall(venv, name):
    (info,) = (venv / SITE).glob(f"{name}-*.dist-info")
    for line in (info / "RECORD").read_text().splitlines():
        (venv / SITE / line.rstrip(",")).unlink()
    info.rmdir()


def contents(venv):
    files = (path for folder in ("lib", "bin") for path in (venv / folder).rglob("*") if path.is_file())
    return {str(path.relative_to(venv)): path.read_text() for path in files}


def point(venv, name=PENDING):
    return RestorePoint(Environment(str(venv), "3.10"), name)


def upgraded(venv):
    (venv / SITE).mkdir(parents=True)
    install(venv, "torch", "1", "torch/__init__.py", "torch/old.py", "../../../bin/torchrun")
    install(venv, "nvidia_old", "1", "nvidia/old/lib.so")
    install(venv, "numpy", "1", "numpy/__init__.py")
    before = contents(venv)
    point(venv).make(TOUCHED, {"passed": [], "coming": {"torch": "2", "nvidia-new": "2", "helper": "2"}})
    for name in ("torch", "nvidia_old"):
        uninstall(venv, name)
    install(venv, "torch", "2", "torch/__init__.py", "torch/new.py", "functorch/a.py", "../../../bin/torchrun")
    install(venv, "nvidia_new", "2", "nvidia/new/lib.so")
    install(venv, "helper", "2", "helper.py")
    return before


def test_going_back_can_be_cut_off_at_any_step(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "sync", lambda: None)
    for count in itertools.count():
        venv, left = tmp_path / str(count), [count]
        before = upgraded(venv)

        def cutting(action, left=left):
            def call(*arguments, **options):
                left[0] -= 1
                if left[0] < 0:
                    raise Cut
                return action(*arguments, **options)

            return call

        with monkeypatch.context() as patch:
            for name in ("link", "unlink", "rmdir", "replace"):
                patch.setattr(os, name, cutting(getattr(os, name)))
            try:
                point(venv).restore(point(venv).read())
                break
            except Cut:
                pass
        point(venv).restore(point(venv).read())
        assert contents(venv) == before, count
    assert count > 20
    assert contents(venv) == before


def test_what_the_user_installed_since_survives_with_what_it_needs(tmp_path):
    before = upgraded(tmp_path)
    point(tmp_path).promote(point(tmp_path).read())
    uninstall(tmp_path, "numpy")
    since = set(contents(tmp_path))
    install(tmp_path, "numpy", "3", "numpy/__init__.py")
    install(tmp_path, "nvidia_mine", "3", "nvidia/mine/lib.so", requires="helper")
    theirs = {path: text for path, text in contents(tmp_path).items() if path not in since or "helper" in path}

    point(tmp_path, PREVIOUS).restore(point(tmp_path, PREVIOUS).read())

    assert contents(tmp_path) == {**{path: text for path, text in before.items() if "numpy" not in path}, **theirs}


def test_what_a_killed_pip_left_is_cleared(tmp_path):
    before = upgraded(tmp_path)
    (tmp_path / SITE / "torch-2.dist-info/RECORD").unlink()
    shutil.rmtree(tmp_path / SITE / "functorch")
    write_tree(tmp_path / SITE, {"~orch/old.py": "1"})
    point(tmp_path).restore(point(tmp_path).read())
    assert contents(tmp_path) == before


@pytest.mark.parametrize(("text", "message"), [('{"format": 2}', "newer edgeml.jetson"), ("[", "is damaged")])
def test_a_point_that_cannot_be_read_is_not_used(tmp_path, text, message):
    write_tree(tmp_path, {"jetson/restore/pending/point.json": text})
    with pytest.raises(Refusal, match=message):
        point(tmp_path).read()


def test_an_egg_comes_back_beside_a_later_editable_install(tmp_path):
    egg = {"torch-1.egg/EGG-INFO/PKG-INFO": "Version: 1\n", "torch-1.egg/torch/__init__.py": "1"}
    write_tree(tmp_path / SITE, {**egg, "easy-install.pth": "./torch-1.egg\n"})
    point(tmp_path).make(["torch"], {"passed": []})
    shutil.rmtree(tmp_path / SITE / "torch-1.egg")
    install(tmp_path, "torch", "2", "torch/__init__.py")
    write_tree(tmp_path / SITE, {"easy-install.pth": "/src/robot\n"})

    point(tmp_path).restore(point(tmp_path).read())

    listed = {"easy-install.pth": "/src/robot\n./torch-1.egg\n"}
    assert contents(tmp_path) == {f"{SITE}/{name}": text for name, text in {**egg, **listed}.items()}


def test_a_file_that_the_user_put_into_a_package_survives_going_back(tmp_path):
    before = upgraded(tmp_path)
    point(tmp_path).promote(point(tmp_path).read())
    weights = {f"{SITE}/torch/weights/calibration.pt": "mine", f"{SITE}/functorch/notes.txt": "mine"}
    write_tree(tmp_path, weights)

    point(tmp_path, PREVIOUS).restore(point(tmp_path, PREVIOUS).read())

    assert contents(tmp_path) == {**before, **weights}


def test_a_folder_that_was_copied_in_by_hand_comes_back(tmp_path):
    write_tree(tmp_path / SITE, {"arm/__init__.py": "mine", "arm/calibration.yml": "mine"})
    before = contents(tmp_path)
    point(tmp_path).make(["arm"], {"passed": []}, {"arm": {"arm"}})
    (tmp_path / SITE / "arm/__init__.py").unlink()  # As pip does before it writes.
    install(tmp_path, "arm", "1", "arm/__init__.py", "arm/new.py")

    point(tmp_path).restore(point(tmp_path).read())

    assert contents(tmp_path) == before


def test_a_torch_of_the_same_version_that_the_user_installed_since_is_not_lost(tmp_path):
    upgraded(tmp_path)
    point(tmp_path).promote(point(tmp_path).read())
    write_tree(tmp_path / SITE, {"torch-2.dist-info/direct_url.json": '{"url": "file:///home/me/torch-2.whl"}'})
    with pytest.raises(Refusal, match="torch 2 was installed after the upgrade"):
        point(tmp_path, PREVIOUS).restore(point(tmp_path, PREVIOUS).read())


@pytest.mark.parametrize("lost", ["torch/old.py", "torch-1.dist-info", "."])
def test_a_point_that_has_lost_files_is_refused_and_the_newer_packages_stay(tmp_path, lost):
    upgraded(tmp_path)
    point(tmp_path).promote(point(tmp_path).read())
    newer, previous = contents(tmp_path), point(tmp_path, PREVIOUS)
    Path(previous.folder, "files", SITE, lost).rename(tmp_path / "lost")
    with pytest.raises(Refusal, match=r"copy of torch is damaged\. Delete the folder"):
        previous.restore(previous.read())
    assert contents(tmp_path) == newer


def test_what_the_user_did_after_a_run_was_cut_off_survives(tmp_path):
    before = upgraded(tmp_path)
    uninstall(tmp_path, "helper")
    install(tmp_path, "helper", "7", "helper.py")
    write_tree(tmp_path / SITE, {"torch/mine.pt": "mine", "local-1.dist-info/METADATA": "Version: 1\n"})
    theirs = {path: text for path, text in contents(tmp_path).items() if re.search("helper|mine|local", path)}
    write_tree(tmp_path / SITE, {"torch/~ib/put_aside_by_pip.so": ""})

    point(tmp_path).restore(point(tmp_path).read())

    assert contents(tmp_path) == {**before, **theirs}


def test_a_torch_that_the_user_installed_after_a_run_was_cut_off_is_not_lost(tmp_path):
    upgraded(tmp_path)
    uninstall(tmp_path, "torch")
    install(tmp_path, "torch", "7", "torch/__init__.py")
    with pytest.raises(Refusal, match="To keep it, delete the folder"):
        point(tmp_path).restore(point(tmp_path).read())


def test_an_extension_goes_back_with_torch_and_the_users_own_build_of_it_is_not_lost(tmp_path):
    before = upgraded(tmp_path)
    point(tmp_path).promote(point(tmp_path).read())
    previous = point(tmp_path, PREVIOUS)
    previous.environment.state["extensions"] = ["helper"]
    by_hand = tmp_path / SITE / "helper-2.dist-info/direct_url.json"
    by_hand.write_text('{"url": "file:///home/me/helper-2.whl"}')
    with pytest.raises(Refusal, match="helper 2 was installed after the upgrade"):
        previous.restore(previous.read())

    by_hand.unlink()
    previous.restore(previous.read(), listed=["helper"])
    assert contents(tmp_path) == before
