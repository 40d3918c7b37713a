import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal
from ansible_collections.edgeml.jetson.plugins.module_utils._facts.l4t import JETPACKS
from ansible_collections.edgeml.jetson.plugins.module_utils._steps.table import STEPS, all_apt, to_vet
from ansible_collections.edgeml.jetson.plugins.plugin_utils._catalog.images import images_for, misfit_of, read_images
from ansible_collections.edgeml.jetson.plugins.plugin_utils._plan.text import told
from ansible_collections.edgeml.jetson.plugins.plugin_utils._settings.read import read_settings

from tests.support.plans import facts_of, plan_for

DIGEST = "sha256:" + "a" * 64


@pytest.mark.parametrize(
    ("given", "name", "address"),
    [
        ("redis", "redis:latest", "docker.io/library/redis:latest"),
        (" index.docker.io/library/redis:7 ", "redis:7", "docker.io/library/redis:7"),
        (
            "docker://dustynv/l4t-pytorch:r36.4.0",
            "dustynv/l4t-pytorch:r36.4.0",
            "docker.io/dustynv/l4t-pytorch:r36.4.0",
        ),
        ("lab:5000/a/b_c", "lab:5000/a/b_c:latest", "lab:5000/a/b_c:latest"),
        (f"ghcr.io/a/b:V1@{DIGEST}", "ghcr.io/a/b:V1", f"ghcr.io/a/b@{DIGEST}"),
    ],
)
def test_an_images_name(given, name, address):
    assert [(each.name, each.address) for each in read_images("images", given)] == [(name, address)]


@pytest.mark.parametrize(
    ("variables", "words"),
    [
        ({"jetson_docker_images": "https://nvcr.io/a"}, "no https://"),
        ({"jetson_docker_images": "me:secret@ghcr.io/a"}, "no login"),
        ({"jetson_docker_images": "Redis"}, "lower case"),
        ({"jetson_docker_images": "--help"}, "not the name of an image"),
        ({"jetson_docker_images": "docker pull redis"}, "has a command"),
        ({"jetson_docker_images": [{"redis": 7}]}, "no space after the colon"),
        ({"jetson_docker_images": f"redis@{DIGEST}"}, "a digest and no tag"),
        ({"jetson_docker_images": f"redis:7 redis:7@{DIGEST}"}, "twice"),
        ({"jetson_docker_data_dir": "docker"}, "absolute path"),
        ({"jetson_docker_data_dir": "/mnt/a,b"}, "plainer name"),
        ({"jetson_cuda_source": "https://me:secret@a.example/cuda"}, "auth.conf"),
        ({"jetson_cuda_source": {"url": "https://a.example", "fingerprint": "3bf863cc"}}, "40 hexadecimal"),
    ],
)
def test_a_bad_value(variables, words):
    with pytest.raises(Refusal, match=words) as caught:
        read_settings(variables)
    assert "secret@" not in str(caught.value)


def test_pytorch_means_an_image_that_fits_or_is_refused():
    known = [
        l4t
        for l4t in JETPACKS
        if l4t.startswith(("32.6", "32.7", "35", "36.2", "36.3", "36.4", "36.5", "38.2", "38.4"))
    ]
    for l4t in known:
        (image,) = images_for([None], l4t)
        assert (image.has_torch, misfit_of(image, l4t)) == (True, None), l4t
    for l4t in sorted(set(JETPACKS) - set(known)):
        with pytest.raises(Refusal, match="Name one in full"):
            images_for([None], l4t)


@pytest.mark.parametrize(
    ("image", "fits", "does_not"),
    [
        ("dustynv/l4t-pytorch:r32.7.1", "32.7.6", "32.6.1"),
        ("dustynv/l4t-pytorch:2.2-r35.4.1", "35.6.0", "36.3.0"),
        ("dustynv/pytorch:2.7-r36.4.0", "36.5.0", "36.3.0"),
        ("nvcr.io/nvidia/pytorch:25.08-py3", "38.2.1", "36.4.3"),
        ("ultralytics/ultralytics:latest-jetson-jetpack5", "35.4.1", "36.4.3"),
    ],
)
def test_an_image_for_another_l4t(image, fits, does_not):
    (named,) = read_images("images", image)
    assert (misfit_of(named, fits), f"not for L4T {does_not}" in misfit_of(named, does_not)) == (None, True)


def test_nothing_is_done_unasked():
    planned = plan_for(jetson_reboot=True, jetson_docker_images="pytorch")
    assert (to_vet(planned.plan), [STEPS[name].is_wanted(planned.plan) for name in ("docker", "jtop", "power")]) == (
        [],
        [False] * 3,
    )
    assert told(planned).cautions == ["jetson_docker_images has no effect, since jetson_docker_enabled is off."]


@pytest.mark.parametrize(
    ("l4t", "is_installed", "packages"),
    [
        ("32.7.6", True, ["nvidia-container-runtime", "nvidia-container-csv-cuda", "nvidia-container-csv-cudnn"]),
        ("35.4.1", False, ["docker.io", "nvidia-container-runtime"]),
        ("36.4.3", True, ["nvidia-container-toolkit"]),
    ],
)
def test_only_what_is_missing_is_installed(l4t, is_installed, packages):
    facts = {**facts_of(l4t), "docker": {"is_installed": is_installed, "has_toolkit": False}}
    assert plan_for(facts=facts, jetson_docker_enabled=True).plan.docker.apt == packages


def test_nvidias_cuda_source_serves_only_a_newer_toolkit_on_jetpack_5():
    xavier = facts_of("35.4.1", ("11.4",), "8.6.0", soc="tegra194", python="3.8.10")
    assert all_apt(plan_for(facts=xavier).plan).source is None
    assert all_apt(plan_for(jetson_cuda_version="v12.9").plan).source is None
    wish = all_apt(plan_for(facts=xavier, jetson_cuda_version="v12.2", jetson_pytorch_build=True).plan)
    assert {"cuda-toolkit-12-2", "cuda-compat-12-2"} <= set(wish.names)
    assert wish.source.url.endswith("/repos/ubuntu2004/arm64")


@pytest.mark.parametrize(("version", "cuda"), [(None, "11.4"), ("v2.4", "11.4"), ("v2.6", "12.2")])
def test_a_build_on_jetpack_5_gets_the_newer_toolkit_only_if_it_needs_it(version, cuda):
    xavier = facts_of("35.4.1", ("11.4",), "8.6.0", soc="tegra194", python="3.10.12")
    planned = plan_for(facts=xavier, jetson_pytorch_version=version, jetson_pytorch_build=True)
    assert (planned.refusal, planned.plan.cuda.version) == (None, cuda)
    assert ("cuda-compat-12-2" in planned.plan.cuda.apt) == (cuda == "12.2")
