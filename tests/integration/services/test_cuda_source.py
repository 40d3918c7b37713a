"""CUDA 12.2 on JetPack 5, from a signed source that also has a newer cuDNN and TensorRT."""

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._base.errors import Refusal
from ansible_collections.edgeml.jetson.plugins.module_utils._model.plan import AptSource, AptWish
from ansible_collections.edgeml.jetson.plugins.module_utils._survey.export import gather_apt

from simulator import run
from simulator.origin import serve
from simulator.stand_ins.debs import build_deb, index_repository, shared_library
from simulator.stand_ins.wheels import pair_entry
from tests.support.direct_board import DirectBoard
from tests.support.services import step

HOME = "/usr/local/cuda-12.2"
VERSIONS = "dpkg-query -W libcudnn8 libnvinfer8 cuda-toolkit-11-4; realpath /usr/local/cuda"


def signed_source(folder, depends, label):
    """Returns the fingerprint of its key."""
    link = f"update-alternatives --install /usr/local/cuda cuda {HOME} 122"
    build_deb(folder, "cuda-toolkit-12-2", "12.2.2-1", {f"{HOME}/bin/nvcc": "#!/bin/sh\n"}, depends, link)
    build_deb(folder, "cuda-compat-12-2", "12.2.1-1", {f"{HOME}/compat/libcuda.so.1": shared_library("libcuda.so.1")})
    for name in ("libcudnn8", "libnvinfer8"):
        build_deb(folder, name, "99-1")
    index_repository(folder)
    packages = folder / "Packages"
    sums = f" {run('sha256sum', packages).stdout.split()[0]} {packages.stat().st_size} Packages"
    (folder / "Release").write_text(f"Label: {label}\nDate: Thu, 01 Jan 2026 00:00:00 UTC\nSHA256:\n{sums}\n")
    (folder / "keys").mkdir(0o700)
    gpg = ("gpg", "--homedir", folder / "keys", "--batch", "--passphrase=")
    try:
        run(*gpg, "--quick-generate-key", "tests", "rsa2048", "sign")
        run(*gpg, "--output", folder / "InRelease", "--clearsign", folder / "Release")
    finally:
        run("gpgconf", "--homedir", folder / "keys", "--kill", "all")
    fingerprint = run(*gpg, "--list-keys", "--with-colons").stdout.split("fpr:::::::::")[1][:40]
    key = run(*gpg, "--armor", "--export").stdout
    for name in (fingerprint[-8:].lower(), "00000000"):
        (folder / f"{name}.pub").write_text(key)
    return fingerprint


@pytest.fixture
def xavier(machine):
    """As it was flashed."""
    machine.start("xavier").root(
        f"dpkg --purge cuda-toolkit-12-2; update-alternatives --remove cuda {HOME}; : > /etc/apt/sources.list;"
        "sed -i 's/^Package: cuda-toolkit-12-2/Package: withdrawn/' /srv/vendor/Packages"
    )
    return machine


def wishes_for(folder, url, fingerprint):
    entry = {**pair_entry(folder, "3.8"), "cuda": "12.2", "cudnn": "8"}
    source = {"url": url, "fingerprint": fingerprint}
    return {"jetson_pytorch_wheels": [entry], "jetson_cuda_source": source}


def test_the_toolkit_comes_and_nothing_else_moves_then_or_later(xavier, tmp_path):
    fingerprint = signed_source(tmp_path, "libcudnn8", "NVIDIA CUDA")
    before, settings = xavier.root(VERSIONS).stdout, xavier.root("find /etc/apt /usr/share/keyrings").stdout
    with serve(tmp_path, xavier.gateway()) as server:
        with pytest.raises(Refusal, match=r"do not offer cuda-toolkit-12-2.*fingerprint in jetson_cuda_source"):
            step(xavier, "cuda", **wishes_for(tmp_path / "a", server.url, "0" * 40))
        wish = AptWish(["cuda-toolkit-12-2", "cuda-compat-12-2"], [], 0, source=AptSource(server.url, fingerprint))
        bundled = {each["package"] for each in DirectBoard(xavier).aside(gather_apt, "/var/tmp", wish, []).packages}
        assert bundled == {"cuda-toolkit-12-2=12.2.2-1", "cuda-compat-12-2=12.2.1-1", "libcudnn8=8.6.0.166-1"}

        wishes = wishes_for(tmp_path / "b", server.url, fingerprint)
        foreseen = step(xavier, "cuda", check_mode=True, **wishes).record.changes
        assert [each.subject for each in foreseen if each.kind == "apt"] == ["cuda-compat-12-2", "cuda-toolkit-12-2"]
        step(xavier, "cuda", **wishes)
        xavier.root(f"test -e {HOME}/compat/libcuda.so.1 && apt-get update && apt-get -y dist-upgrade")
    assert xavier.root(VERSIONS).stdout == before
    assert xavier.root("find /etc/apt /usr/share/keyrings").stdout == settings
    assert xavier.ssh("echo $CUDA_HOME").stdout.strip() == HOME


@pytest.mark.parametrize(
    ("label", "words"), [("NVIDIA CUDA", "apt cannot install"), ("other", "change the version of libcudnn8")]
)
def test_a_toolkit_that_needs_a_newer_cudnn_is_refused(xavier, tmp_path, label, words):
    fingerprint, before = signed_source(tmp_path, "libcudnn8 (>= 99)", label), xavier.root(VERSIONS).stdout
    with serve(tmp_path, xavier.gateway()) as server, pytest.raises(Refusal, match=words):
        step(xavier, "cuda", **wishes_for(tmp_path / "a", server.url, fingerprint))
    assert xavier.root(VERSIONS).stdout == before
