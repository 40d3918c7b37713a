"""Boards for which the usual files do not do: a Xavier with an unfit torchvision, and an Orin with little room."""

import pytest

from simulator.board import Board
from simulator.builders import compiles, gpu_code, start_builder
from simulator.plays import VENV, play, reach
from simulator.stand_ins.debs import LIBRARIES, build_deb, shared_library
from simulator.stand_ins.sample_wheels import sample_source
from simulator.stand_ins.wheels import pair_entry, rehosted_entry, sha256, torchvision_wheel


@pytest.mark.slow
def test_a_toolkit_that_does_not_fit_gives_way_to_its_runtime(start, tmp_path):
    board, folder = start("orin"), "/usr/local/cuda-12.6/lib64"
    libraries = {f"{folder}/{soname}": shared_library(soname) for soname in ("libcudart.so.12", *LIBRARIES)}
    debs = [
        build_deb(tmp_path, "cuda-libraries-12-6", "1", libraries),
        build_deb(tmp_path, "cuda-nvtx-12-6", "1"),
        build_deb(tmp_path, "cuda-cupti-12-6", "1", {f"{folder}/libcupti.so.12": shared_library("libcupti.so.12")}),
    ]
    board.write({f"/srv/vendor/{deb.name}": deb.read_bytes() for deb in debs})
    stanzas = "".join(
        f"Package: {deb.name.split('_')[0]}\nVersion: 1\nArchitecture: all\nInstalled-Size: 64\n"
        f"Filename: ./{deb.name}\nSize: {deb.stat().st_size}\nSHA256: {sha256(deb)}\n\n"
        for deb in debs
    )
    index = board.root("cat /srv/vendor/Packages").stdout.split("\n\n")
    too_large = f"Installed-Size: {10**10}"
    index = [each.replace("Installed-Size: 64", too_large) if "cuda-toolkit-12-6" in each else each for each in index]
    board.write({"/srv/vendor/Packages": stanzas + "\n\n".join(index)})
    entry = pair_entry(tmp_path, "3.10", needs=["libcudart.so.12", "libcupti.so.12"])
    hosts = {"orin": reach(board, jetson_pytorch_wheels=[entry])}

    to_compile = {**hosts["orin"], "jetson_pytorch_extensions": [str(sample_source(tmp_path / "ops", "ops"))]}
    assert "Too little space on /" in play("site.yml", {"orin": to_compile}, "--check").failures["orin"]

    assert "toolkit does not fit, so this board gets its runtime alone" in play("site.yml", hosts).succeeded().text
    assert board.root("dpkg -s cuda-toolkit-12-6", check=False).returncode
    board.ssh(f"{VENV}/bin/python -c 'import torch'")
    assert play("site.yml", hosts).succeeded().changes == []

    board.root("dpkg --purge cuda-cupti-12-6 && ldconfig")
    play("site.yml", hosts).succeeded()
    board.ssh(f"{VENV}/bin/python -c 'import torch'")


@pytest.mark.slow
def test_a_xavier_compiles_the_torchvision_that_its_default_entry_lacks(tmp_path, origin):
    with Board() as board:
        start_builder(board, "xavier")
        entry = rehosted_entry("2.1.0a0", tmp_path, origin.url)
        (prebuilt,) = tmp_path.rglob("torchvision-*.whl")
        entry["torchvision"]["sha256"] = sha256(torchvision_wheel(prebuilt.parent, prebuilt.name, archs=["sm_87"]))
        source = {"name": "torchvision", "version": "0.16.1", "path": str(sample_source(tmp_path / "vision"))}
        variables = {"jetson_pytorch_wheels": [entry], "jetson_build_sources": [source]}
        hosts = {"xavier": reach(board, **variables, jetson_cache_dir=str(tmp_path / "store"))}

        assert "has no code for this GPU, sm_72" in play("site.yml", hosts).succeeded().text
        assert gpu_code(board, "torchvision") == {"torchvision": ["sm_72"]}

        origin.requests.clear()
        hosts["xavier"].update(jetson_cache_dir=str(tmp_path / "empty"), jetson_offline=True)
        for asked in ((), ("-e", "jetson_pytorch_version=2.1.0")):
            assert play("site.yml", hosts, *asked).succeeded().changes == []
        assert "0.16.1 (kept)" in play("plan.yml", hosts).succeeded().text
        assert (compiles(board), origin.requests) == (1, [])
