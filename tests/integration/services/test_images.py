import shutil

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal

from simulator.dockers import Registry, small_image, start_with_docker
from tests.support.direct_board import CutOff
from tests.support.services import add_drive, load, settings_of, step, verdicts

APP, TOOL = "registry.invalid/robot/app:1", "tool:latest"


@pytest.fixture
def registry(monkeypatch):
    with Registry() as server:
        monkeypatch.setenv("HOME", str(server.start().home))
        yield server


@pytest.fixture
def wishes(tmp_path):
    return {"jetson_docker_enabled": True, "jetson_cache_dir": str(tmp_path / "store"), "jetson_download_retries": 0}


def marker(machine, image=APP):
    return machine.root(f"docker run --rm --pull=never --network none --entrypoint cat {image} /marker").stdout


def test_each_layer_is_fetched_once_and_a_damaged_one_again(machine, registry, wishes, tmp_path):
    registry.push(small_image(tmp_path / "a"), APP)
    registry.push(small_image(tmp_path / "b", "tool"), f"docker.io/library/{TOOL}", "--format=oci")
    wishes["jetson_docker_images"] = [APP, "tool"]
    predicted = step(start_with_docker(machine), "docker", check_mode=True, **wishes).changes
    assert registry.sent_blobs() == []
    assert step(machine, "docker", **wishes).changes == predicted
    assert (marker(machine), marker(machine, TOOL)) == ("first", "tool")
    assert machine.root(f"docker inspect -f '{{{{.Config.Healthcheck.Test}}}}' {APP}").stdout == "[CMD true]\n"
    (shared,) = (file for file in (tmp_path / "store/v1/files").iterdir() if file.stat().st_size > 1 << 20)
    sent = registry.sent_blobs()
    assert sent.count(f"sha256:{shared.name}") == 1
    assert verdicts(machine, **wishes)[f"image {APP}"] == (
        "passed",
        "it is there, and its python3 has no torch to check",
    )

    machine.root(f"docker rmi {APP} {TOOL}")
    assert verdicts(machine, **wishes)[f"image {APP}"][0] == "failed"
    with pytest.raises(CutOff):
        step(machine, "docker", cut_at=1, **wishes)
    step(machine, "docker", **{**wishes, "jetson_offline": True})
    mirrored = {"jetson_mirror": wishes["jetson_cache_dir"], "jetson_cache_dir": str(tmp_path / "other")}
    machine.root(f"docker rmi {APP}")
    step(machine, "docker", **{**wishes, **mirrored})
    assert (marker(machine), registry.sent_blobs()) == ("first", sent)
    assert machine.root("find /var/lib/jetson -type f").stdout == ""

    machine.root(f"docker rmi {APP}")
    shared.write_bytes(b"damaged")
    with pytest.raises(Refusal, match="lacks layers of"):
        step(machine, "docker", **{**wishes, "jetson_offline": True})
    step(machine, "docker", **wishes)
    assert marker(machine) == "first"


def test_a_tag_that_moves_changes_no_board_unless_a_digest_or_the_lock_file_says_so(
    machine, registry, wishes, tmp_path
):
    registry.push(small_image(tmp_path / "a"), APP)
    load(start_with_docker(machine), small_image(tmp_path / "own", "own"), APP)
    step(machine, "docker", jetson_docker_images=APP, **wishes)
    assert (marker(machine), registry.sent_blobs()) == ("own", [])

    locked = {**wishes, "jetson_docker_images": APP, "jetson_lock_file": str(tmp_path / "lock")}
    step(machine, "docker", jetson_lock_update=True, **locked)
    assert (marker(machine), "app:1 for amd64" in (tmp_path / "lock").read_text()) == ("first", True)

    pinned = {**wishes, "jetson_docker_images": f"{APP}@{registry.push(small_image(tmp_path / 'b', 'second'), APP)}"}
    step(machine, "docker", **pinned)
    assert (marker(machine), step(machine, "docker", **pinned).changes) == ("second", [])
    assert verdicts(machine, **locked)[f"image {APP}"][0] == "failed"

    shutil.rmtree(tmp_path / "store")
    assert verdicts(machine, jetson_offline=True, **locked)[f"image {APP}: digest"][0] == "warning"
    assert verdicts(machine, **locked)[f"image {APP}"][0] == "failed"
    step(machine, "docker", **locked)
    assert marker(machine) == "first"


def test_an_image_that_cannot_be_had_or_does_not_fit_is_refused_first(machine, registry, wishes, tmp_path):
    registry.push(small_image(tmp_path / "a", architecture="arm64"), APP)
    registry.push(small_image(tmp_path / "b", files={"/large": bytes(60 << 20)}), "registry.invalid/large:1")
    add_drive(start_with_docker(machine), 300)
    before = settings_of(machine)
    for image, words in (
        (APP, "it is only for arm64, and this board is amd64"),
        ("registry.invalid/absent:1", "manifest unknown"),
        ("registry.invalid/large:1", "Too little space on /mnt/nvme: .* for Docker images"),
    ):
        with pytest.raises(Refusal, match=words):
            step(machine, "docker", jetson_docker_images=image, **wishes)
    assert settings_of(machine) == before


def test_a_pytorch_image_without_torch_or_in_which_nothing_starts_fails(machine, wishes, tmp_path):
    name = "dustynv/l4t-pytorch:r35.4.1"
    load(start_with_docker(machine), small_image(tmp_path), name)
    wishes["jetson_docker_images"] = name
    assert "is not for L4T 36.4.3" in step(machine, "docker", **wishes).said[0]
    assert verdicts(machine, **wishes)[f"image {name}"][0] == "failed"
    load(machine, small_image(tmp_path / "b", files={"/bin/python3": "#!/bin/sh\necho no libpython; exit 127\n"}))
    status, reason = verdicts(machine, **{**wishes, "jetson_docker_images": "small"})["image small:latest"]
    assert (status, reason.endswith("no libpython")) == ("failed", True)
    machine.write({"/usr/bin/nvidia-container-runtime": "#!/bin/sh\nexit 1\n"})
    assert "A container does not start from it" in verdicts(machine, **wishes)[f"image {name}"][1]
    assert machine.root("docker ps -aq").stdout == ""
