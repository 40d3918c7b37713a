---
# What the roles docker and jtop bring. No image here was pulled: the tags are from their makers' lists.

# What "pytorch" means in jetson_docker_images.
pytorch_images:
  # https://github.com/dusty-nv/jetson-containers, and its issues 151, 197 and 1373
  - {l4t: "==32.6.*", image: "nvcr.io/nvidia/l4t-pytorch:r32.6.1-pth1.9-py3"}
  - {l4t: "==32.7.*", image: "nvcr.io/nvidia/l4t-pytorch:r32.7.1-pth1.10-py3"}
  - {l4t: "==35.*", image: "nvcr.io/nvidia/l4t-pytorch:r35.2.1-pth2.0-py3"}
  - {l4t: "==36.2.*", image: "dustynv/l4t-pytorch:r36.2.0"}
  # NVIDIA's table "PyTorch compatibility with NVIDIA containers and JetPack"
  - {l4t: "==36.3.*", image: "nvcr.io/nvidia/pytorch:24.05-py3-igpu"}
  - {l4t: ">=36.4,<36.4.3", image: "nvcr.io/nvidia/pytorch:25.01-py3-igpu"}
  - {l4t: ">=36.4.3,<37", image: "nvcr.io/nvidia/pytorch:25.06-py3-igpu"}
  - {l4t: ">=38.2,<38.4", image: "nvcr.io/nvidia/pytorch:25.08-py3"}
  - {l4t: ">=38.4,<39", image: "nvcr.io/nvidia/pytorch:25.12-py3"}

# The releases that an image is for, by its name. The first pattern that is found in it counts. An L4T in a tag, such
# as r35.2.1, that matches none of these is for that minor release alone.
image_releases:
  - {pattern: '[:_-]r35\.', l4t: "==35.*"}
  - {pattern: '[:_-]r36\.[0-3]\b', l4t: ">=36,<36.4"}
  - {pattern: '[:_-]r36\.', l4t: ">=36.4,<37"}
  - {pattern: ':24\.0[5-8]-py3-igpu', l4t: ">=36,<36.4"}
  - {pattern: '-py3-igpu', l4t: ">=36.4,<37"}
  - {pattern: 'nvidia/pytorch:\d\d\.\d\d-py3$', l4t: ">=38"}
  - {pattern: '[:_-](jetpack|jp)-?4', l4t: "==32.*"}
  - {pattern: '[:_-](jetpack|jp)-?5', l4t: ">=34,<36"}
  - {pattern: '[:_-](jetpack|jp)-?6', l4t: "==36.*"}
  - {pattern: '[:_-](jetpack|jp)-?7', l4t: ">=38"}

# jetson-stats first, and then what it needs. 7.2.2 declares Python 3.7, but imports a module of 3.8.
jtop:
  - python: "<3.8"
    files:
      - urls: [https://files.pythonhosted.org/packages/a8/c1/0b24527991f60379a6ae270b772d0fb05f680e4607e3246862b27b2e8e2c/jetson-stats-4.3.2.tar.gz]
        sha256: 2b033cb02b9d4cf70d13cdb915b5cf58b864a742d612704513e196943dc0a397
      - &smbus
        filename: smbus2-0.5.0-py2.py3-none-any.whl
        index: true
        sha256: 1a15c3b9fa69357beb038cc0b5d37939702f8bfde1ddc89ca9f17d8461dbe949
      - &distro
        filename: distro-1.9.0-py3-none-any.whl
        index: true
        sha256: 7bffd925d65168f85027d8da9af6bddab658135b840670a223589bc0c8ef02b2
  - python: ">=3.8"
    files:
      - filename: jetson_stats-7.2.2-py3-none-any.whl
        index: true
        sha256: 78fd12fcec5d84c2fbd6291b91b6256ec02b61cb747195ae8948589ba39e4b9c
      - *smbus
      - *distro
      - filename: nvidia_ml_py-13.620.70-py3-none-any.whl
        index: true
        sha256: fc0f62c93a180e6b19ab3f95942aca08d6139ed4208968c95863af499605d201

# Newer toolkits for JetPack 5. The fingerprint is the one that NVIDIA's own CUDA images check.
cuda_source:
  l4t: "==35.*"
  toolkit: "12.2"  # The last for this L4T.
  url: https://developer.download.nvidia.com/compute/cuda/repos/ubuntu2004/arm64
  fingerprint: EB693B3035CD5710E231E123A4B469963BF863CC
