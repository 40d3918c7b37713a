#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: jetson_facts
short_description: Identify a Jetson, its L4T release, GPU and CUDA libraries
version_added: 0.1.0
author: The edgeml.jetson maintainers
description:
  - Needs no root, no torch and no access to the GPU, and does not fail on other machines.
  - Values that cannot be found are null. Sources that disagree are reported in C(warnings).
options:
  root:
    description: The root of the system to read. For any other than C(/), only files are read and nothing is run.
    type: path
    default: /
  soc:
    description: The chip that an image is meant for, such as C(tegra234). A board that has another is refused.
    type: str
    version_added: 0.4.0
  fact_path:
    description: Ignored. Fact gathering passes it to every fact module.
    type: path
attributes:
  check_mode: {description: Changes nothing., support: full}
"""

EXAMPLES = r"""
- name: Identify the board
  edgeml.jetson.jetson_facts:

- name: Read a mounted image
  edgeml.jetson.jetson_facts:
    root: /mnt/image
"""

RETURN = r"""
ansible_facts:
  description: The facts.
  returned: always
  type: dict
  contains:
    jetson:
      description: See docs/facts.md for each field.
      type: dict
      sample:
        is_jetson: true
        is_image: false
        model: NVIDIA Jetson Orin Nano Developer Kit
        module: Jetson Orin Nano 8GB
        soc: tegra234
        l4t: "36.4.3"
        jetpack: "6.2"
        machine: aarch64
        memory_mb: 7620
        gpu: {compute_capability: "8.7", arch: sm_87, generation: Ampere, source: soc}
        cuda: {version: "12.6", home: /usr/local/cuda-12.6, nvcc: true, toolkits: ["12.6"]}
        cudnn: "9.3.0"
        tensorrt: "10.3.0"
        python: {executable: /usr/bin/python3, version: "3.10.12"}
        docker: {is_installed: true, package: docker.io, version: "28.2.2", is_running: true, has_toolkit: true,
                 default_runtime: nvidia, data_root: /var/lib/docker, problem: null}
        power: {mode: 25W, pending_mode: null, modes: [15W, 25W, MAXN_SUPER]}
        warnings: []
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._facts.detect import detect
from ..module_utils._module import run_module


def main() -> None:
    options = {"root": {"type": "path", "default": "/"}, "soc": {"type": "str"}, "fact_path": {"type": "path"}}
    module = AnsibleModule(argument_spec=options, supports_check_mode=True)
    run_module(
        module,
        lambda params, _: {"ansible_facts": {"jetson": detect(params["root"] or "/", (params["soc"] or "").strip())}},
    )


if __name__ == "__main__":
    main()
