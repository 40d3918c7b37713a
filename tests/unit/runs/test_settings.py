from pathlib import Path

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal
from ansible_collections.edgeml.jetson.plugins.plugin_utils._settings.read import read_settings


@pytest.mark.parametrize(
    ("name", "value", "field", "meaning"),
    [
        ("jetson_pytorch_activate", "Yes", "activate", True),
        ("jetson_pytorch_activate", "AUTO", "activate", None),
        ("jetson_verify_require_gpu", "false", "require_gpu", False),
        ("jetson_cuda_version", "v12.6.68", "cuda_version", "12.6"),
        ("jetson_pytorch_version", "", "version", None),
        ("jetson_pytorch_restart", "robot, arm.socket robot.service", "restart", ["robot.service", "arm.socket"]),
        ("jetson_verify_command", ["python", "a b.py"], "verify_command", "python 'a b.py'"),
        ("jetson_verify_packages", "cv2, yaml", "verify_packages", ["cv2", "yaml"]),
        ("jetson_apt_lock_timeout", "30", "apt_lock_timeout", 30),
        ("jetson_apt_lock_timeout", 0, "apt_lock_timeout", 0),
        ("jetson_swap_size", "8 GiB", "swap_size", 8 << 30),
        ("jetson_swap_zram", "Disabled", "zram", "disable"),
        ("jetson_nvme_erase", 2143, "nvme_erase", "2143"),
        ("jetson_nvme_erase", False, "nvme_erase", None),
        ("jetson_cache_dir", "~/store/", "cache_dir", Path.home() / "store"),
    ],
)
def test_ordinary_spellings(name, value, field, meaning):
    assert getattr(read_settings({name: value}), field) == meaning


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("jetson_pytorch_version", 2.1, "float"),
        ("jetson_cuda_version", 12.6, "float"),
        ("jetson_cuda_version", 12, "minor number"),
        ("jetson_pytorch_activate", "maybe", "true or false or auto"),
        ("jetson_pytorch_venv", "venv", "absolute"),
        ("jetson_pytorch_venv", "/", "absolute"),
        ("jetson_data_dir", "/a:b", "no colon"),
        ("jetson_user", "a\nb", "one line"),
        ("jetson_pytorch_packages", ["-r x.txt"], "there is no file"),
        ("jetson_pytorch_packages", ["a"] * 501, "limit is 500"),
        ("jetson_pytorch_no_deps", "git+https://host/lib", "has no name"),
        ("jetson_pytorch_restart", "robot; reboot", "one unit"),
        ("jetson_verify_command", True, "must be text"),
        ("jetson_nvme_erase", True, "serial number"),
        ("jetson_nvme_mount", "~/ssd", "Spell the folder out"),
        ("jetson_swap_size", 8, "no unit"),
        ("jetson_swap_zram", False, "keep or disable"),
        ("jetson_apt_lock_timeout", -1, "whole number"),
    ],
)
def test_bad_values_name_their_variable(name, value, message):
    with pytest.raises(Refusal, match=f"{name}.*{message}"):
        read_settings({name: value})


def test_the_store_follows_xdg(monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", "/cache")
    assert read_settings({}).cache_dir == Path("/cache/edgeml-jetson")


def test_a_relative_wheel_is_found_beside_the_inventory(tmp_path):
    wheel = tmp_path / "torch-2.0-py3-none-any.whl"
    wheel.touch()
    settings = read_settings({"jetson_pytorch_wheels": {"torch": {"path": wheel.name}}}, [str(tmp_path)])
    assert settings.wheels.entries[0].torch.file.path == str(wheel)
