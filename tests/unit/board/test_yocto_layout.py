"""Images built with meta-tegra have no dpkg database, no headers and no folder named for the CPU."""

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils._facts.detect import detect

from simulator import write_tree


@pytest.mark.parametrize("folder", ["usr/lib", "usr/lib64", "usr/lib/aarch64-linux-gnu"])
def test_cudnn_and_tensorrt_are_found_by_their_files(tmp_path, folder):
    files = {
        "etc/nv_tegra_release": "# R32 (release), REVISION: 7.4, BOARD: t210ref, EABI: aarch64\n",
        "proc/device-tree/compatible": "nvidia,jetson-nano\0nvidia,tegra210\0",
        "usr/local/cuda-10.2/lib/libcudart.so.10.2.300": "",
        f"{folder}/libcudnn.so.8.2.1": "",
        f"{folder}/libcudnn.so.8": tmp_path / folder / "libcudnn.so.8.2.1",
        f"{folder}/libnvinfer.so.8.2.1": "",
    }
    facts = detect(str(write_tree(tmp_path, files)))
    assert (facts["cuda"]["version"], facts["cudnn"], facts["tensorrt"]) == ("10.2", "8.2.1", "8.2.1")
    assert facts["warnings"] == []
