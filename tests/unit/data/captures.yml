---
# What real Jetsons and their look-alikes report, from public pastes and NVIDIA's device tree sources.
# None was read from hardware by this project. In expect, null means that the files do not determine the value.
- id: nano-4gb-r32.7.6
  evidence: board
  source: https://github.com/rbonghi/jetson_stats/issues/48
  files:
    /etc/nv_tegra_release: "# R32 (release), REVISION: 7.6, GCID: 38171779, BOARD: t210ref, EABI: aarch64, DATE: Tue Nov  5 07:46:14 UTC 2024\n"
    /proc/device-tree/model: "NVIDIA Jetson Nano Developer Kit\0"
    /proc/device-tree/compatible: "nvidia,p3449-0000-b00+p3448-0000-b00\0nvidia,jetson-nano\0nvidia,tegra210\0"
    /sys/module/tegra_fuse/parameters/tegra_chip_id: "33\n"
    /etc/nv_boot_control.conf: "TNSPEC 3448-400-0000-F.0-1-0-jetson-nano-qspi-sd-mmcblk0p1\n\
      COMPATIBLE_SPEC 3448-300-0000--1--jetson-nano-devkit-\n\
      TEGRA_CHIPID 0x21\n\
      TEGRA_OTA_BOOT_DEVICE /dev/mtdblock0\n\
      TEGRA_OTA_GPT_DEVICE /dev/mtdblock0\n"
  dpkg:
    nvidia-l4t-core: "32.7.6-20241104234540"
  expect: {is_jetson: true, l4t: "32.7.6", jetpack: "4.6.6", soc: "tegra210", compute_capability: "5.3", module: "Jetson Nano 4GB"}
- id: nano-4gb-r32.6.1-ubuntu-20.04
  evidence: board
  files:
    /etc/nv_tegra_release: "# R32 (release), REVISION: 6.1, GCID: 27863751, BOARD: t210ref, EABI: aarch64, DATE: Mon Jul 26 19:20:30 UTC 2021\n"
    /proc/device-tree/model: "NVIDIA Jetson Nano Developer Kit\0"
    /proc/device-tree/compatible: "nvidia,p3449-0000-b00+p3448-0000-b00\0nvidia,jetson-nano\0nvidia,tegra210\0"
  expect: {is_jetson: true, l4t: "32.6.1", jetpack: "4.6", soc: "tegra210", compute_capability: "5.3", module: "Jetson Nano 4GB"}
- id: nano-r32.1.0-old-model
  evidence: quoted
  source: https://github.com/NVIDIA-AI-IOT/jetcard/issues/18
  files:
    /etc/nv_tegra_release: "# R32 (release), REVISION: 1.0, GCID: 14531094, BOARD: t210ref, EABI: aarch64, DATE: Wed Mar 13 07:46:13 UTC 2019\n"
    /proc/device-tree/model: "jetson-nano\0"
    /sys/module/tegra_fuse/parameters/tegra_chip_id: "33\n"
  expect: {is_jetson: true, l4t: "32.1.0", jetpack: "4.2", soc: "tegra210", compute_capability: "5.3", module: "Jetson Nano"}
- id: nano-r32.2.1-no-release-file
  evidence: board
  source: https://github.com/jetsonhacks/jetsonUtilities/issues/4
  files:
    /proc/device-tree/model: "NVIDIA Jetson Nano Developer Kit\0"
    /proc/device-tree/compatible: "nvidia,p3449-0000-b00+p3448-0000-b00\0nvidia,jetson-nano\0nvidia,tegra210\0"
  dpkg:
    nvidia-l4t-core: "32.2.1-20190812212815"
  expect: {is_jetson: true, l4t: "32.2.1", jetpack: "4.2.2", soc: "tegra210", compute_capability: "5.3", module: "Jetson Nano 4GB"}
- id: nano-r32.3.1
  evidence: board
  source: https://github.com/rbonghi/jetson_stats/issues/48
  files:
    /etc/nv_tegra_release: "# R32 (release), REVISION: 3.1, GCID: 18186506, BOARD: t210ref, EABI: aarch64, DATE: Tue Dec 10 06:58:34 UTC 2019\n"
    /proc/device-tree/model: "NVIDIA Jetson Nano Developer Kit\0"
    /proc/device-tree/compatible: "nvidia,p3449-0000-b00+p3448-0000-b00\0nvidia,jetson-nano\0nvidia,tegra210\0"
    /sys/module/tegra_fuse/parameters/tegra_chip_id: "33\n"
  expect: {is_jetson: true, l4t: "32.3.1", jetpack: "4.3", soc: "tegra210", compute_capability: "5.3", module: "Jetson Nano 4GB"}
- id: nano-r32.7.2
  evidence: board
  source: https://github.com/rbonghi/jetson_stats/issues/48
  files:
    /etc/nv_tegra_release: "# R32 (release), REVISION: 7.2, GCID: 30192233, BOARD: t210ref, EABI: aarch64, DATE: Wed Apr 20 21:34:48 UTC 2022\n"
    /proc/device-tree/model: "NVIDIA Jetson Nano Developer Kit\0"
    /proc/device-tree/compatible: "nvidia,p3449-0000-b00+p3448-0000-b00\0nvidia,jetson-nano\0nvidia,tegra210\0"
  expect: {is_jetson: true, l4t: "32.7.2", jetpack: "4.6.2", soc: "tegra210", compute_capability: "5.3", module: "Jetson Nano 4GB"}
- id: nano-2gb-r32.6.1
  evidence: quoted
  files:
    /etc/nv_tegra_release: "# R32 (release), REVISION: 6.1, GCID: 27863751, BOARD: t210ref, EABI: aarch64, DATE: Mon Jul 26 19:20:30 UTC 2021\n"
    /proc/device-tree/model: "NVIDIA Jetson Nano 2GB Developer Kit\0"
    /proc/device-tree/compatible: "nvidia,p3542-0000+p3448-0003\0nvidia,jetson-nano-2gb\0nvidia,jetson-nano\0nvidia,tegra210\0"
  expect: {is_jetson: true, l4t: "32.6.1", jetpack: "4.6", soc: "tegra210", compute_capability: "5.3", module: "Jetson Nano 2GB"}
- id: nano-emmc-no-l4t-version
  evidence: board
  source: https://github.com/rbonghi/jetson_stats/issues/586
  files:
    /proc/device-tree/model: "NVIDIA Jetson Nano Developer Kit\0"
  expect: {is_jetson: true, l4t: null, jetpack: null, soc: null, compute_capability: null, module: "Jetson Nano"}
- id: tx1-jetpack-3.2
  evidence: board
  source: https://github.com/rbonghi/jetson_stats/issues/48
  files:
    /proc/device-tree/model: "jetson_tx1\0"
    /proc/device-tree/compatible: "nvidia,jetson-cv\0nvidia,tegra210\0"
    /sys/module/tegra_fuse/parameters/tegra_chip_id: "33\n"
  expect: {is_jetson: true, l4t: null, jetpack: null, soc: "tegra210", compute_capability: "5.3", module: "Jetson TX1"}
- id: tx1-r32.7.6-ubuntu-20.04
  evidence: board
  files:
    /etc/nv_tegra_release: "# R32 (release), REVISION: 7.6, GCID: 38171779, BOARD: t210ref, EABI: aarch64, DATE: Tue Nov  5 07:46:14 UTC 2024\n"
  expect: {is_jetson: true, l4t: "32.7.6", jetpack: "4.6.6", soc: null, compute_capability: null, module: null}
- id: tx2-r32.7.6
  evidence: board
  files:
    /etc/nv_tegra_release: "# R32 (release), REVISION: 7.6, GCID: 38171779, BOARD: t186ref\n"
    /proc/device-tree/model: "quill\0"
    /proc/device-tree/compatible: "nvidia,p2597-0000+p3310-1000\0nvidia,tegra186\0"
    /etc/nv_boot_control.conf: "TNSPEC 3310-B02-1000-E.0-1-0-jetson-tx2-devkit-mmcblk0p1\n\
      COMPATIBLE_SPEC 3310-B01---1--jetson-tx2-devkit-\n"
  dpkg:
    nvidia-l4t-core: "32.7.6-20241104234601"
    nvidia-l4t-kernel: "4.9.337-tegra-32.7.6-20241104234601"
    nvidia-jetpack: "4.6.6-b24"
    cuda-toolkit-10-2: "10.2.460-1"
  expect: {is_jetson: true, l4t: "32.7.6", jetpack: "4.6.6", soc: "tegra186", compute_capability: "6.2", module: "Jetson TX2"}
- id: manifold2-r28.2.1
  evidence: board
  files:
    /etc/nv_tegra_release: "# R28 (release), REVISION: 2.1, GCID: 11272647, BOARD: t186ref, EABI: aarch64, DATE: Thu May 17 07:29:06 UTC 2018\n"
  expect: {is_jetson: true, l4t: "28.2.1", jetpack: null, soc: null, compute_capability: null, module: null}
- id: tx2-nx-r32.7.6-third-party-carrier
  evidence: board
  files:
    /etc/nv_tegra_release: "# R32 (release), REVISION: 7.6, GCID: 38171779, BOARD: t186ref\n"
    /proc/device-tree/model: "lanai-3636\0"
    /proc/device-tree/compatible: "nvidia,p3509-0000+p3636-0001\0nvidia,tegra186\0"
  dpkg:
    nvidia-l4t-core: "32.7.6-20241104234601"
  expect: {is_jetson: true, l4t: "32.7.6", jetpack: "4.6.6", soc: "tegra186", compute_capability: "6.2", module: "Jetson TX2 NX"}
- id: agx-xavier-r32.3.1
  evidence: board
  source: https://github.com/adafruit/Adafruit_Python_PlatformDetect/pull/37
  files:
    /etc/nv_tegra_release: "# R32 (release), REVISION: 3.1, GCID: 18284527, BOARD: t186ref, EABI: aarch64, DATE: Mon Dec 16 21:38:34 UTC 2019\n"
    /proc/device-tree/model: "Jetson-AGX\0"
    /proc/device-tree/compatible: "nvidia,galen\0nvidia,jetson-xavier\0nvidia,p2822-0000+p2888-0001\0nvidia,tegra194\0"
  expect: {is_jetson: true, l4t: "32.3.1", jetpack: "4.3", soc: "tegra194", compute_capability: "7.2", module: "Jetson AGX Xavier"}
- id: agx-xavier-r35.3.1
  evidence: vendor-source
  source: https://github.com/Seeed-Studio/Linux_for_Tegra/tree/646f403d13a285cc6f92287a4236666a0ea85738/source/hardware/nvidia/platform
  files:
    /etc/nv_tegra_release: "# R35 (release), REVISION: 3.1, GCID: 32827747, BOARD: t186ref, EABI: aarch64, DATE: Sun Mar 19 15:19:21 UTC 2023\n"
    /proc/device-tree/model: "Jetson-AGX\0"
    /proc/device-tree/compatible: "nvidia,galen\0nvidia,jetson-xavier\0nvidia,p2822-0000+p2888-0001\0nvidia,tegra194\0"
  dpkg:
    nvidia-l4t-core: "35.3.1-20230319081403"
  expect: {is_jetson: true, l4t: "35.3.1", jetpack: "5.1.1", soc: "tegra194", compute_capability: "7.2", module: "Jetson AGX Xavier"}
- id: agx-xavier-industrial-r35.3.1
  evidence: vendor-source
  source: https://github.com/Seeed-Studio/Linux_for_Tegra/tree/646f403d13a285cc6f92287a4236666a0ea85738/source/hardware/nvidia/platform
  files:
    /etc/nv_tegra_release: "# R35 (release), REVISION: 3.1, GCID: 32827747, BOARD: t186ref, EABI: aarch64, DATE: Sun Mar 19 15:19:21 UTC 2023\n"
    /proc/device-tree/model: "Jetson-AGXi\0"
    /proc/device-tree/compatible: "nvidia,jetson-xavier-industrial\0nvidia,tegra194\0"
  dpkg:
    nvidia-l4t-core: "35.3.1-20230319081403"
  expect: {is_jetson: true, l4t: "35.3.1", jetpack: "5.1.1", soc: "tegra194", compute_capability: "7.2", module: "Jetson AGX Xavier Industrial"}
- id: xavier-nx-emmc-r35.3.1
  evidence: vendor-source
  source: https://github.com/Seeed-Studio/Linux_for_Tegra/tree/646f403d13a285cc6f92287a4236666a0ea85738/source/hardware/nvidia/platform
  files:
    /etc/nv_tegra_release: "# R35 (release), REVISION: 3.1, GCID: 32827747, BOARD: t186ref, EABI: aarch64, DATE: Sun Mar 19 15:19:21 UTC 2023\n"
    /proc/device-tree/model: "NVIDIA Jetson Xavier NX Developer Kit\0"
    /proc/device-tree/compatible: "nvidia,p3449-0000+p3668-0001\0nvidia,p3509-0000+p3668-0001\0nvidia,tegra194\0"
  dpkg:
    nvidia-l4t-core: "35.3.1-20230319081403"
  expect: {is_jetson: true, l4t: "35.3.1", jetpack: "5.1.1", soc: "tegra194", compute_capability: "7.2", module: "Jetson Xavier NX"}
- id: xavier-nx-all-skus-r35.3.1
  evidence: vendor-source
  source: https://github.com/Seeed-Studio/Linux_for_Tegra/tree/646f403d13a285cc6f92287a4236666a0ea85738/source/hardware/nvidia/platform
  files:
    /etc/nv_tegra_release: "# R35 (release), REVISION: 3.1, GCID: 32827747, BOARD: t186ref, EABI: aarch64, DATE: Sun Mar 19 15:19:21 UTC 2023\n"
    /proc/device-tree/model: "NVIDIA Jetson Xavier NX Developer Kit\0"
    /proc/device-tree/compatible: "nvidia,p3449-0000+p3668-0000\0nvidia,p3449-0000+p3668-0001\0nvidia,p3509-0000+p3668-0000\0nvidia,p3509-0000+p3668-0001\0nvidia,tegra194\0"
  dpkg:
    nvidia-l4t-core: "35.3.1-20230319081403"
  expect: {is_jetson: true, l4t: "35.3.1", jetpack: "5.1.1", soc: "tegra194", compute_capability: "7.2", module: "Jetson Xavier NX"}
- id: agx-xavier-rqx580-boot-control
  evidence: quoted
  files:
    /etc/nv_boot_control.conf: "TNSPEC 2888-400-0004-M.0-1-2-jetson-xavier-rqx580-\n\
      TEGRA_CHIPID 0x19\n\
      TEGRA_OTA_BOOT_DEVICE /dev/mmcblk0boot0\n\
      TEGRA_OTA_GPT_DEVICE /dev/mmcblk0boot1\n"
  expect: {is_jetson: true, l4t: null, jetpack: null, soc: "tegra194", compute_capability: "7.2", module: "Jetson AGX Xavier"}
- id: agx-orin-industrial-r35.4.1
  evidence: board
  source: https://github.com/rbonghi/jetson_stats/issues/598
  files:
    /etc/nv_tegra_release: "# R35 (release), REVISION: 4.1, GCID: 33958178, BOARD: t186ref, EABI: aarch64, DATE: Tue Aug  1 19:57:35 UTC 2023\n"
    /proc/device-tree/model: "Jetson AGX Orin Industrial\0"
  dpkg:
    nvidia-l4t-core: "35.4.1-20230801124926"
  expect: {is_jetson: true, l4t: "35.4.1", jetpack: "5.1.2", soc: null, compute_capability: null, module: "Jetson AGX Orin Industrial"}
- id: agx-orin-64gb-tegra23x
  evidence: board
  source: https://github.com/NVIDIA/jetson-gpio/issues/125
  files:
    /proc/device-tree/compatible: "nvidia,p3737-0000+p3701-0005\0nvidia,p3701-0005\0nvidia,tegra234\0nvidia,tegra23x\0"
  expect: {is_jetson: true, l4t: null, jetpack: null, soc: "tegra234", compute_capability: "8.7", module: "Jetson AGX Orin 64GB"}
- id: agx-orin-64gb-r36.5.2
  evidence: board
  source: https://github.com/OE4T/t23x-public-dts/tree/rel-36
  files:
    /etc/nv_tegra_release: "# R36 (release), REVISION: 5.2, GCID: 46426093, BOARD: generic, EABI: aarch64, DATE: Thu Jul 16 18:56:22 UTC 2026\n"
    /proc/device-tree/model: "NVIDIA Jetson AGX Orin Developer Kit\0"
    /proc/device-tree/compatible: "nvidia,p3737-0000+p3701-0005\0nvidia,p3701-0005\0nvidia,tegra234\0"
  dpkg:
    nvidia-l4t-core: "36.5.2-20260716114719"
  expect: {is_jetson: true, l4t: "36.5.2", jetpack: "6.2.3", soc: "tegra234", compute_capability: "8.7", module: "Jetson AGX Orin 64GB"}
- id: agx-orin-r39.2.0
  evidence: board
  source: https://github.com/rbonghi/jetson_stats/issues/864
  files:
    /etc/nv_tegra_release: "# R39 (release), REVISION: 2.0, GCID: 45755727, BOARD: generic, EABI: aarch64, DATE: Mon Jun  1 09:28:48 PM UTC 2026\n"
    /proc/device-tree/model: "NVIDIA Jetson AGX Orin Developer Kit\0"
    /proc/device-tree/compatible: "nvidia,p3737-0000+p3701-0000\0nvidia,p3701-0000\0nvidia,tegra234\0"
  expect: {is_jetson: true, l4t: "39.2.0", jetpack: "7.2", soc: "tegra234", compute_capability: "8.7", module: "Jetson AGX Orin"}
- id: agx-orin-as-orin-nano-8gb-r35.3.1
  evidence: vendor-source
  source: https://github.com/Seeed-Studio/Linux_for_Tegra/tree/646f403d13a285cc6f92287a4236666a0ea85738/source/hardware/nvidia/platform
  files:
    /etc/nv_tegra_release: "# R35 (release), REVISION: 3.1, GCID: 32827747, BOARD: t186ref, EABI: aarch64, DATE: Sun Mar 19 15:19:21 UTC 2023\n"
    /proc/device-tree/model: "Jetson AGX Orin as Nano 8GB\0"
    /proc/device-tree/compatible: "nvidia,p3737-0000+p3701-0000-as-p3767-0003\0nvidia,tegra234\0nvidia,tegra23x\0"
  dpkg:
    nvidia-l4t-core: "35.3.1-20230319081403"
  expect: {is_jetson: true, l4t: "35.3.1", jetpack: "5.1.1", soc: "tegra234", compute_capability: "8.7", module: "Jetson Orin Nano 8GB"}
- id: agx-orin-as-orin-nx-16gb-r36
  evidence: vendor-source
  source: https://github.com/OE4T/t23x-public-dts/tree/rel-36
  files:
    /etc/nv_tegra_release: "# R36 (release), REVISION: 4.3, GCID: 38968081, BOARD: generic, EABI: aarch64, DATE: Wed Jan  8 01:49:37 UTC 2025\n\
      # KERNEL_VARIANT: oot\n\
      TARGET_USERSPACE_LIB_DIR=nvidia\n\
      TARGET_USERSPACE_LIB_DIR_PATH=usr/lib/aarch64-linux-gnu/nvidia\n"
    /proc/device-tree/model: "Jetson AGX Orin as NX-16GB\0"
    /proc/device-tree/compatible: "nvidia,p3737-0000+p3701-0000-as-p3767-0000\0nvidia,tegra234\0"
  expect: {is_jetson: true, l4t: "36.4.3", jetpack: "6.2", soc: "tegra234", compute_capability: "8.7", module: "Jetson Orin NX 16GB"}
- id: agx-orin-as-agx-orin-32gb-r36
  evidence: vendor-source
  source: https://github.com/OE4T/t23x-public-dts/tree/rel-36
  files:
    /etc/nv_tegra_release: "# R36 (release), REVISION: 4.3, GCID: 38968081, BOARD: generic, EABI: aarch64, DATE: Wed Jan  8 01:49:37 UTC 2025\n\
      # KERNEL_VARIANT: oot\n\
      TARGET_USERSPACE_LIB_DIR=nvidia\n\
      TARGET_USERSPACE_LIB_DIR_PATH=usr/lib/aarch64-linux-gnu/nvidia\n"
    /proc/device-tree/model: "Jetson AGX Orin as JAO-40W\0"
    /proc/device-tree/compatible: "nvidia,p3737-0000+p3701-0000-as-p3701-0004\0nvidia,tegra234\0"
  expect: {is_jetson: true, l4t: "36.4.3", jetpack: "6.2", soc: "tegra234", compute_capability: "8.7", module: "Jetson AGX Orin 32GB"}
- id: orin-nano-8gb-r35.3.1
  evidence: board
  source: https://github.com/rbonghi/jetson_stats/issues/514
  files:
    /etc/nv_tegra_release: "# R35 (release), REVISION: 3.1, GCID: 32827747, BOARD: t186ref, EABI: aarch64, DATE: Sun Mar 19 15:19:21 UTC 2023\n"
    /proc/device-tree/model: "NVIDIA Orin Nano Developer Kit\0"
    /proc/device-tree/compatible: "nvidia,p3768-0000+p3767-0003\0nvidia,p3768-0000+p3767-0005\0nvidia,p3767-0003\0nvidia,p3767-0005\0nvidia,tegra234\0nvidia,tegra23x\0"
  expect: {is_jetson: true, l4t: "35.3.1", jetpack: "5.1.1", soc: "tegra234", compute_capability: "8.7", module: "Jetson Orin Nano 8GB"}
- id: orin-nx-16gb-seeed-recomputer-r35.3.1
  evidence: vendor-source
  source: https://github.com/Seeed-Studio/Linux_for_Tegra/tree/646f403d13a285cc6f92287a4236666a0ea85738/source/hardware/nvidia/platform
  files:
    /etc/nv_tegra_release: "# R35 (release), REVISION: 3.1, GCID: 32827747, BOARD: t186ref, EABI: aarch64, DATE: Sun Mar 19 15:19:21 UTC 2023\n"
    /proc/device-tree/model: "NVIDIA Orin NX Developer Kit\0"
    /proc/device-tree/compatible: "nvidia,p3509-0000+p3767-0000\0nvidia,p3767-0000\0nvidia,tegra234\0nvidia,tegra23x\0"
  dpkg:
    nvidia-l4t-core: "35.3.1-20230319081403"
  expect: {is_jetson: true, l4t: "35.3.1", jetpack: "5.1.1", soc: "tegra234", compute_capability: "8.7", module: "Jetson Orin NX 16GB"}
- id: orin-nx-16gb-super-r36.4.3
  evidence: board
  source: https://github.com/OE4T/t23x-public-dts/tree/jetson_36.4.3
  files:
    /etc/nv_tegra_release: "# R36 (release), REVISION: 4.3, GCID: 38968081, BOARD: generic, EABI: aarch64, DATE: Wed Jan  8 01:49:37 UTC 2025\n\
      # KERNEL_VARIANT: oot\n\
      TARGET_USERSPACE_LIB_DIR=nvidia\n\
      TARGET_USERSPACE_LIB_DIR_PATH=usr/lib/aarch64-linux-gnu/nvidia\n"
    /proc/device-tree/model: "NVIDIA Jetson Orin NX Engineering Reference Developer Kit Super\0"
    /proc/device-tree/compatible: "nvidia,p3768-0000+p3767-0000-super\0nvidia,p3767-0000\0nvidia,tegra234\0"
  expect: {is_jetson: true, l4t: "36.4.3", jetpack: "6.2", soc: "tegra234", compute_capability: "8.7", module: "Jetson Orin NX 16GB"}
- id: orin-nano-8gb-with-orin-nx-model-r36
  evidence: vendor-source
  source: https://github.com/OE4T/t23x-public-dts/tree/jetson_36.4.3
  files:
    /etc/nv_tegra_release: "# R36 (release), REVISION: 4.3, GCID: 38968081, BOARD: generic, EABI: aarch64, DATE: Wed Jan  8 01:49:37 UTC 2025\n\
      # KERNEL_VARIANT: oot\n\
      TARGET_USERSPACE_LIB_DIR=nvidia\n\
      TARGET_USERSPACE_LIB_DIR_PATH=usr/lib/aarch64-linux-gnu/nvidia\n"
    /proc/device-tree/model: "NVIDIA Jetson Orin NX Engineering Reference Developer Kit\0"
    /proc/device-tree/compatible: "nvidia,p3768-0000+p3767-0003\0nvidia,p3767-0003\0nvidia,tegra234\0"
  expect: {is_jetson: true, l4t: "36.4.3", jetpack: "6.2", soc: "tegra234", compute_capability: "8.7", module: "Jetson Orin Nano 8GB"}
- id: orin-nano-super-r36.4.3
  evidence: board
  source: https://github.com/OE4T/meta-tegra
  files:
    /etc/nv_tegra_release: "# R36 (release), REVISION: 4.3, GCID: 38968081, BOARD: generic, EABI: aarch64, DATE: Wed Jan  8 01:49:37 UTC 2025\n\
      # KERNEL_VARIANT: oot\n\
      TARGET_USERSPACE_LIB_DIR=nvidia\n\
      TARGET_USERSPACE_LIB_DIR_PATH=usr/lib/aarch64-linux-gnu/nvidia\n"
    /proc/device-tree/model: "NVIDIA Jetson Orin Nano Engineering Reference Developer Kit Super\0"
    /proc/device-tree/compatible: "nvidia,p3768-0000+p3767-0005-super\0nvidia,p3767-0005\0nvidia,tegra234\0"
  dpkg:
    nvidia-l4t-core: "36.4.3-20250107174145"
  expect: {is_jetson: true, l4t: "36.4.3", jetpack: "6.2", soc: "tegra234", compute_capability: "8.7", module: "Jetson Orin Nano 8GB"}
- id: orin-nano-super-r36.5.0
  evidence: board
  source: https://github.com/OE4T/meta-tegra
  files:
    /etc/nv_tegra_release: "# R36 (release), REVISION: 5.0, GCID: 43688277, BOARD: generic, EABI: aarch64, DATE: Fri Jan 16 03:50:45 UTC 2026\n\
      # KERNEL_VARIANT: oot\n\
      TARGET_USERSPACE_LIB_DIR=nvidia\n\
      TARGET_USERSPACE_LIB_DIR_PATH=usr/lib/aarch64-linux-gnu/nvidia\n"
    /proc/device-tree/model: "NVIDIA Jetson Orin Nano Engineering Reference Developer Kit Super\0"
    /proc/device-tree/compatible: "nvidia,p3768-0000+p3767-0005-super\0nvidia,p3767-0005\0nvidia,tegra234\0"
  dpkg:
    nvidia-l4t-core: "36.5.0-20260115194252"
  expect: {is_jetson: true, l4t: "36.5.0", jetpack: "6.2.2", soc: "tegra234", compute_capability: "8.7", module: "Jetson Orin Nano 8GB"}
- id: orin-nano-super-r36.5.2-no-cuda
  evidence: board
  files:
    /etc/nv_tegra_release: "# R36 (release), REVISION: 5.2, GCID: 46426093, BOARD: generic, EABI: aarch64, DATE: Thu Jul 16 18:56:22 UTC 2026\n\
      # KERNEL_VARIANT: oot\n\
      TARGET_USERSPACE_LIB_DIR=nvidia\n\
      TARGET_USERSPACE_LIB_DIR_PATH=usr/lib/aarch64-linux-gnu/nvidia\n"
    /proc/device-tree/model: "NVIDIA Jetson Orin Nano Engineering Reference Developer Kit Super\0"
    /proc/device-tree/compatible: "nvidia,p3768-0000+p3767-0005-super\0nvidia,p3767-0005\0nvidia,tegra234\0"
  expect: {is_jetson: true, l4t: "36.5.2", jetpack: "6.2.3", soc: "tegra234", compute_capability: "8.7", module: "Jetson Orin Nano 8GB"}
- id: seeed-j401-orin-nx-8gb-r36.4.0
  evidence: board
  files:
    /etc/nv_tegra_release: "# R36 (release), REVISION: 4.0, GCID: 37537400, BOARD: generic, EABI: aarch64, DATE: Fri Sep 13 04:36:44 UTC 2024\n\
      # KERNEL_VARIANT: oot\n\
      TARGET_USERSPACE_LIB_DIR=nvidia\n\
      TARGET_USERSPACE_LIB_DIR_PATH=usr/lib/aarch64-linux-gnu/nvidia\n\
      # Seeed Image Name mfi_recomputer-orin-nx-8g-j401-6.1-36.4.0-2024-12-04.tar.gz\n\
      # branch R36.4.0\n\
      # commit ID 970b38cf3ccaf8ca57ca3a889acd91dc153e464b\n"
  expect: {is_jetson: true, l4t: "36.4.0", jetpack: "6.1", soc: null, compute_capability: null, module: null}
- id: seeed-super-orin-nx-16gb-r36.4.3
  evidence: board
  files:
    /etc/nv_tegra_release: "# R36 (release), REVISION: 4.3, GCID: 38968081, BOARD: generic, EABI: aarch64, DATE: Wed Jan  8 01:49:37 UTC 2025\n\
      # KERNEL_VARIANT: oot\n\
      TARGET_USERSPACE_LIB_DIR=nvidia\n\
      TARGET_USERSPACE_LIB_DIR_PATH=usr/lib/aarch64-linux-gnu/nvidia\n\
      # Seeed Image Name mfi_recomputer-super-orin-nx-16g-j401-6.2-36.4.3-2025-05-22.tar.gz\n\
      # branch R36.4.3\n\
      # commit ID 78ee5a5c45fe344ee1a556cece40c42c94ad9de6\n"
    /proc/device-tree/model: "NVIDIA Jetson Orin NX Seeed recomputer classic Super\0"
  expect: {is_jetson: true, l4t: "36.4.3", jetpack: "6.2", soc: null, compute_capability: null, module: "Jetson Orin NX"}
- id: custom-distro-r36.4.4
  evidence: board
  files:
    /etc/nv_tegra_release: "# R36 (release), REVISION: 4.4, GCID: 41062509, BOARD: generic, EABI: aarch64, DATE: Mon Jun 16 16:07:13 UTC 2025\n"
  expect: {is_jetson: true, l4t: "36.4.4", jetpack: "6.2.1", soc: null, compute_capability: null, module: null}
- id: orin-nano-yocto-foreign-vendor-prefix
  evidence: board
  files:
    /proc/device-tree/compatible: "oe4t,p3768-0000+p3767-0005+tegrademo\0nvidia,p3768-0000+p3767-0005-super\0nvidia,p3767-0005\0nvidia,tegra234\0"
  expect: {is_jetson: true, l4t: null, jetpack: null, soc: "tegra234", compute_capability: "8.7", module: "Jetson Orin Nano 8GB"}
- id: orin-nano-r39.2.0-sd-no-cuda
  evidence: board
  source: https://github.com/OE4T/t23x-public-dts/tree/rel-36
  files:
    /etc/nv_tegra_release: "# R39 (release), REVISION: 2.0, GCID: 45755727, BOARD: generic, EABI: aarch64, DATE: Mon Jun  1 09:28:48 PM UTC 2026\n\
      # KERNEL_VARIANT: oot\n\
      TARGET_USERSPACE_LIB_DIR=nvidia\n\
      TARGET_USERSPACE_LIB_DIR_PATH=usr/lib/aarch64-linux-gnu/nvidia\n"
    /proc/device-tree/model: "NVIDIA Jetson Orin Nano Developer Kit\0"
    /proc/device-tree/compatible: "nvidia,p3768-0000+p3767-0005\0nvidia,p3767-0005\0nvidia,tegra234\0"
  dpkg:
    nvidia-l4t-core: "39.2.0-20260601141651"
  expect: {is_jetson: true, l4t: "39.2.0", jetpack: "7.2", soc: "tegra234", compute_capability: "8.7", module: "Jetson Orin Nano 8GB"}
- id: orin-nano-super-r39.2.1
  evidence: board
  files:
    /etc/nv_tegra_release: "# R39 (release), REVISION: 2.1, GCID: 46758480, BOARD: generic, EABI: aarch64, DATE: Fri Aug  7 05:54:22 AM UTC 2026\n\
      # KERNEL_VARIANT: oot\n\
      TARGET_USERSPACE_LIB_DIR=nvidia\n\
      TARGET_USERSPACE_LIB_DIR_PATH=usr/lib/aarch64-linux-gnu/nvidia\n"
    /proc/device-tree/model: "NVIDIA Jetson Orin Nano Engineering Reference Developer Kit Super\0"
    /proc/device-tree/compatible: "nvidia,p3768-0000+p3767-0005-super\0nvidia,p3767-0005\0nvidia,tegra234\0"
  dpkg:
    nvidia-l4t-core: "39.2.1-20260806224157"
  expect: {is_jetson: true, l4t: "39.2.1", jetpack: "7.2.1", soc: "tegra234", compute_capability: "8.7", module: "Jetson Orin Nano 8GB"}
- id: agx-thor-r38.2.0
  evidence: board
  source: https://github.com/rbonghi/jetson_stats/issues/711
  files:
    /etc/nv_tegra_release: "# R38 (release), REVISION: 2.0, GCID: 41844464, BOARD: generic, EABI: aarch64, DATE: Fri Aug 22 00:55:42 UTC 2025\n\
      # KERNEL_VARIANT: oot\n\
      TARGET_USERSPACE_LIB_DIR=nvidia\n\
      TARGET_USERSPACE_LIB_DIR_PATH=usr/lib/aarch64-linux-gnu/nvidia\n\
      INSTALL_TYPE=\n"
    /proc/device-tree/model: "NVIDIA Jetson AGX Thor Developer Kit\0"
    /proc/device-tree/compatible: "nvidia,p4071-0000+p3834-0008\0nvidia,p3834-0008\0nvidia,tegra264\0"
  expect: {is_jetson: true, l4t: "38.2.0", jetpack: "7.0", soc: "tegra264", compute_capability: "11.0", module: "Jetson AGX Thor T5000"}
- id: agx-thor-r38.2.1
  evidence: board
  source: https://github.com/rbonghi/jetson_stats/issues/779
  files:
    /etc/nv_tegra_release: "# R38 (release), REVISION: 2.1, GCID: 42061081, BOARD: generic, EABI: aarch64, DATE: Wed Sep 10 19:49:31 UTC 2025\n\
      TARGET_USERSPACE_LIB_DIR=nvidia\n\
      TARGET_USERSPACE_LIB_DIR_PATH=usr/lib/aarch64-linux-gnu/nvidia\n"
    /proc/device-tree/model: "NVIDIA Jetson AGX Thor Developer Kit\0"
    /proc/device-tree/compatible: "nvidia,p4071-0000+p3834-0008\0nvidia,p3834-0008\0nvidia,tegra264\0"
  expect: {is_jetson: true, l4t: "38.2.1", jetpack: "7.0", soc: "tegra264", compute_capability: "11.0", module: "Jetson AGX Thor T5000"}
- id: agx-thor-r38.4.0
  evidence: board
  source: https://github.com/lesomnus/tegra-exporter
  files:
    /etc/nv_tegra_release: "# R38 (release), REVISION: 4.0, GCID: 43443517, BOARD: generic, EABI: aarch64, DATE: Wed Dec 31 00:15:19 UTC 2025\n"
    /proc/device-tree/model: "NVIDIA Jetson AGX Thor Developer Kit\0"
    /proc/device-tree/compatible: "nvidia,p4071-0000+p3834-0008\0nvidia,p3834-0008\0nvidia,tegra264\0"
  dpkg:
    nvidia-l4t-core: "38.4.0-20251230160601"
  expect: {is_jetson: true, l4t: "38.4.0", jetpack: "7.1", soc: "tegra264", compute_capability: "11.0", module: "Jetson AGX Thor T5000"}
- id: agx-thor-r39.2.0
  evidence: board
  source: https://github.com/lesomnus/tegra-exporter
  files:
    /etc/nv_tegra_release: "# R39 (release), REVISION: 2.0, GCID: 45755727, BOARD: generic, EABI: aarch64, DATE: Mon Jun  1 09:28:48 PM UTC 2026\n"
    /proc/device-tree/model: "NVIDIA Jetson AGX Thor Developer Kit\0"
    /proc/device-tree/compatible: "nvidia,p4071-0000+p3834-0008\0nvidia,p3834-0008\0nvidia,tegra264\0"
  dpkg:
    nvidia-l4t-core: "39.2.0-20260601141651"
  expect: {is_jetson: true, l4t: "39.2.0", jetpack: "7.2", soc: "tegra264", compute_capability: "11.0", module: "Jetson AGX Thor T5000"}
- id: release-r28.2.0-t186ref-10136452
  evidence: board
  files:
    /etc/nv_tegra_release: "# R28 (release), REVISION: 2.0, GCID: 10136452, BOARD: t186ref, EABI: aarch64, DATE: Fri Dec  1 14:20:33 UTC 2017\n"
  expect: {is_jetson: true, l4t: "28.2.0", jetpack: null, soc: null, compute_capability: null, module: null}
- id: release-r28.2.0-t186ref-10567845
  evidence: quoted
  files:
    /etc/nv_tegra_release: "# R28 (release), REVISION: 2.0, GCID: 10567845, BOARD: t186ref, EABI: aarch64, DATE: Fri Mar  2 04:57:01 UTC 2018\n"
  expect: {is_jetson: true, l4t: "28.2.0", jetpack: null, soc: null, compute_capability: null, module: null}
- id: release-r31.1.0-t186ref-13194883
  evidence: quoted
  files:
    /etc/nv_tegra_release: "# R31 (release), REVISION: 1.0, GCID: 13194883, BOARD: t186ref, EABI: aarch64, DATE: Wed Oct 31 22:26:16 UTC 2018\n"
  expect: {is_jetson: true, l4t: "31.1.0", jetpack: "4.1.1", soc: null, compute_capability: null, module: null}
- id: release-r32.1.0-t186ref-14531094
  evidence: board
  files:
    /etc/nv_tegra_release: "# R32 (release), REVISION: 1.0, GCID: 14531094, BOARD: t186ref, EABI: aarch64, DATE: Wed Mar 13 07:41:08 UTC 2019\n"
  expect: {is_jetson: true, l4t: "32.1.0", jetpack: "4.2", soc: null, compute_capability: null, module: null}
- id: release-r32.3.1-t186ref-18186506
  evidence: board
  files:
    /etc/nv_tegra_release: "# R32 (release), REVISION: 3.1, GCID: 18186506, BOARD: t186ref, EABI: aarch64, DATE: Tue Dec 10 07:03:07 UTC 2019\n"
  expect: {is_jetson: true, l4t: "32.3.1", jetpack: "4.3", soc: null, compute_capability: null, module: null}
- id: release-r32.4.4-t210ref-23942405
  evidence: board
  files:
    /etc/nv_tegra_release: "# R32 (release), REVISION: 4.4, GCID: 23942405, BOARD: t210ref, EABI: aarch64, DATE: Fri Oct 16 19:44:43 UTC 2020\n"
  expect: {is_jetson: true, l4t: "32.4.4", jetpack: "4.4.1", soc: null, compute_capability: null, module: null}
- id: release-r32.4.4-t186ref-23942405
  evidence: board
  files:
    /etc/nv_tegra_release: "# R32 (release), REVISION: 4.4, GCID: 23942405, BOARD: t186ref, EABI: aarch64, DATE: Fri Oct 16 19:37:08 UTC 2020\n"
  expect: {is_jetson: true, l4t: "32.4.4", jetpack: "4.4.1", soc: null, compute_capability: null, module: null}
- id: release-r32.5.1-t210ref-26202423
  evidence: board
  files:
    /etc/nv_tegra_release: "# R32 (release), REVISION: 5.1, GCID: 26202423, BOARD: t210ref, EABI: aarch64, DATE: Fri Feb 19 16:45:52 UTC 2021\n"
  expect: {is_jetson: true, l4t: "32.5.1", jetpack: "4.5.1", soc: null, compute_capability: null, module: null}
- id: release-r32.6.1-t186ref-27863751
  evidence: quoted
  files:
    /etc/nv_tegra_release: "# R32 (release), REVISION: 6.1, GCID: 27863751, BOARD: t186ref, EABI: aarch64, DATE: Mon Jul 26 19:36:31 UTC 2021\n"
  expect: {is_jetson: true, l4t: "32.6.1", jetpack: "4.6", soc: null, compute_capability: null, module: null}
- id: release-r32.7.1-t210ref-29818004
  evidence: board
  files:
    /etc/nv_tegra_release: "# R32 (release), REVISION: 7.1, GCID: 29818004, BOARD: t210ref, EABI: aarch64, DATE: Sat Feb 19 17:05:08 UTC 2022\n"
  expect: {is_jetson: true, l4t: "32.7.1", jetpack: "4.6.1", soc: null, compute_capability: null, module: null}
- id: release-r32.7.1-t186ref-29689809
  evidence: quoted
  source: https://github.com/dusty-nv/jetson-containers/blob/dd206bfe71f9ed35a02d9b9d9954bddb1b649602/jetson_containers/l4t_version.py
  files:
    /etc/nv_tegra_release: "# R32 (release), REVISION: 7.1, GCID: 29689809, BOARD: t186ref, EABI: aarch64, DATE: Wed Feb  2 21:33:23 UTC 2022\n"
  expect: {is_jetson: true, l4t: "32.7.1", jetpack: "4.6.1", soc: null, compute_capability: null, module: null}
- id: release-r32.7.2-t186ref-30192233
  evidence: board
  files:
    /etc/nv_tegra_release: "# R32 (release), REVISION: 7.2, GCID: 30192233, BOARD: t186ref, EABI: aarch64, DATE: Sun Apr 17 09:53:50 UTC 2022\n"
  expect: {is_jetson: true, l4t: "32.7.2", jetpack: "4.6.2", soc: null, compute_capability: null, module: null}
- id: release-r32.7.3-t210ref-31982016
  evidence: board
  files:
    /etc/nv_tegra_release: "# R32 (release), REVISION: 7.3, GCID: 31982016, BOARD: t210ref, EABI: aarch64, DATE: Tue Nov 22 17:30:08 UTC 2022\n"
  expect: {is_jetson: true, l4t: "32.7.3", jetpack: "4.6.3", soc: null, compute_capability: null, module: null}
- id: release-r35.1.0-t186ref-31250864
  evidence: quoted
  files:
    /etc/nv_tegra_release: "# R35 (release), REVISION: 1.0, GCID: 31250864, BOARD: t186ref, EABI: aarch64, DATE: Thu Aug 11 03:40:29 UTC 2022\n"
  expect: {is_jetson: true, l4t: "35.1.0", jetpack: "5.0.2", soc: null, compute_capability: null, module: null}
- id: release-r35.2.1-t186ref-32398013
  evidence: quoted
  source: https://github.com/dusty-nv/jetson-containers/blob/dd206bfe71f9ed35a02d9b9d9954bddb1b649602/jetson_containers/l4t_version.py
  files:
    /etc/nv_tegra_release: "# R35 (release), REVISION: 2.1, GCID: 32398013, BOARD: t186ref, EABI: aarch64, DATE: Sun Jan 22 03:18:23 UTC 2023\n"
  expect: {is_jetson: true, l4t: "35.2.1", jetpack: "5.1", soc: null, compute_capability: null, module: null}
- id: release-r35.2.1-t186ref-32413640
  evidence: board
  files:
    /etc/nv_tegra_release: "# R35 (release), REVISION: 2.1, GCID: 32413640, BOARD: t186ref, EABI: aarch64, DATE: Tue Jan 24 23:38:33 UTC 2023\n"
  expect: {is_jetson: true, l4t: "35.2.1", jetpack: "5.1", soc: null, compute_capability: null, module: null}
- id: release-r35.3.1-t186ref-32790763
  evidence: quoted
  source: https://github.com/dusty-nv/jetson-containers/blob/dd206bfe71f9ed35a02d9b9d9954bddb1b649602/jetson_containers/l4t_version.py
  files:
    /etc/nv_tegra_release: "# R35 (release), REVISION: 3.1, GCID: 32790763, BOARD: t186ref, EABI: aarch64, DATE: Wed Mar 15 07:54:12 UTC 2023\n"
  expect: {is_jetson: true, l4t: "35.3.1", jetpack: "5.1.1", soc: null, compute_capability: null, module: null}
- id: release-r35.5.0-t186ref-35550185
  evidence: board
  files:
    /etc/nv_tegra_release: "# R35 (release), REVISION: 5.0, GCID: 35550185, BOARD: t186ref, EABI: aarch64, DATE: Tue Feb 20 04:46:31 UTC 2024\n"
  expect: {is_jetson: true, l4t: "35.5.0", jetpack: "5.1.3", soc: null, compute_capability: null, module: null}
- id: release-r35.6.1-t186ref-39721438
  evidence: board
  files:
    /etc/nv_tegra_release: "# R35 (release), REVISION: 6.1, GCID: 39721438, BOARD: t186ref, EABI: aarch64, DATE: Tue Mar  4 10:13:09 UTC 2025\n"
  expect: {is_jetson: true, l4t: "35.6.1", jetpack: "5.1.5", soc: null, compute_capability: null, module: null}
- id: release-r36.3.0-generic-36191598
  evidence: board
  files:
    /etc/nv_tegra_release: "# R36 (release), REVISION: 3.0, GCID: 36191598, BOARD: generic, EABI: aarch64, DATE: Mon May  6 17:34:21 UTC 2024\n"
  expect: {is_jetson: true, l4t: "36.3.0", jetpack: "6.0", soc: null, compute_capability: null, module: null}
- id: release-r36.2.0-with-checksums
  evidence: vendor-source
  source: https://github.com/johnnynunez/Linux_for_Tegra/blob/9a5768c1a17df30489bdb6359d8c66a85b020e82/nv_tegra/nv_tegra_release
  files:
    /etc/nv_tegra_release: "# R36 (release), REVISION: 2.0, GCID: 34956989, BOARD: generic, EABI: aarch64, DATE: Thu Nov 30 18:58:15 UTC 2023\n\
      # KERNEL_VARIANT: oot\n\
      TARGET_USERSPACE_LIB_DIR=nvidia\n\
      TARGET_USERSPACE_LIB_DIR_PATH=usr/lib/aarch64-linux-gnu/nvidia\n\
      79fdb813a33a50f828190b5fdc3c66e55eb95d19 */usr/lib/xorg/modules/extensions/libglxserver_nvidia.so\n\
      204b6555ab0f5ffe090ecbe81de573c8bf12ad22 */usr/lib/xorg/modules/drivers/nvidia_drv.so\n"
  dpkg:
    nvidia-l4t-core: "36.2.0-20231130105725"
  expect: {is_jetson: true, l4t: "36.2.0", jetpack: "6.0 DP", soc: null, compute_capability: null, module: null}
- id: container-empty-release-file
  evidence: board
  source: https://github.com/dusty-nv/jetson-containers/issues/215
  files:
    /etc/nv_tegra_release: ""
  expect: {is_jetson: null, l4t: null, jetpack: null, soc: null, compute_capability: null, module: null}
- id: container-handwritten-release-line
  evidence: quoted
  files:
    /etc/nv_tegra_release: "# R35 (release), REVISION: 1.0\n"
  expect: {is_jetson: null, l4t: "35.1.0", jetpack: null, soc: null, compute_capability: null, module: null}
- id: igx-orin
  evidence: vendor-source
  source: https://github.com/OE4T/t23x-public-dts/tree/rel-36
  files:
    /proc/device-tree/model: "NVIDIA IGX Orin Development Kit\0"
    /proc/device-tree/compatible: "nvidia,p3740-0002+p3701-0008\0nvidia,p3701-0008\0nvidia,tegra234\0"
  expect: {is_jetson: false, l4t: null, jetpack: null, soc: "tegra234", compute_capability: "8.7", module: "IGX Orin"}
- id: nintendo-switch-l4t
  evidence: board
  source: https://github.com/rbonghi/jetson_stats/issues/218
  files:
    /proc/device-tree/model: "Nintendo Switch (2017)\0"
    /sys/module/tegra_fuse/parameters/tegra_chip_id: "33\n"
  expect: {is_jetson: false, l4t: null, jetpack: null, soc: "tegra210", compute_capability: "5.3", module: null}
- id: tegra-32bit-r21.5
  evidence: board
  source: https://github.com/Jibo-Revival-Group/BEnch/blob/195071d90b49006980ed15426ae43a21a3ea1f5b/etc/nv_tegra_release
  files:
    /etc/nv_tegra_release: "# R21 (release), REVISION: 5.0, GCID: 7273100, BOARD: ardbeg, EABI: hard, DATE: Wed Jun  8 04:19:09 UTC 2016\n\
      50e7e42bde409d5ba0eb410d803b991cd6c4c32b */usr/lib/xorg/modules/extensions/libglx.so\n\
      cc612c5afcb8a76a5b847fc500d2354582d32abb */usr/lib/xorg/modules/drivers/nvidia_drv.so\n"
  expect: {is_jetson: null, l4t: "21.5.0", jetpack: null, soc: null, compute_capability: null, module: null}
- id: dgx-spark
  evidence: board
  source: https://github.com/unslothai/unsloth-zoo/pull/1235
  files:
    /etc/dgx-release: "DGX_NAME=\"DGX Spark\"\n\
      DGX_PRETTY_NAME=\"NVIDIA DGX Spark\"\n\
      DGX_SWBUILD_DATE=\"2025-09-10-13-50-03\"\n\
      DGX_SWBUILD_VERSION=\"7.2.3\"\n\
      DGX_COMMIT_ID=\"833b4a7\"\n\
      DGX_PLATFORM=\"DGX Server for KVM\"\n\
      DGX_SERIAL_NUMBER=\"XXXXXXXXXXXX\"\n\
      \n\
      DGX_OTA_VERSION=\"7.3.1\"\n\
      DGX_OTA_DATE=\"Wed Nov 19 05:05:30 PM CET 2025\"\n"
    /sys/class/dmi/id/product_name: "NVIDIA_DGX_Spark\n"
  expect: {is_jetson: false, l4t: null, jetpack: null, soc: null, compute_capability: null, module: null}
- id: raspberry-pi-5
  evidence: quoted
  files:
    /proc/device-tree/compatible: "raspberrypi,5-model-b\0brcm,bcm2712\0"
  expect: {is_jetson: false, l4t: null, jetpack: null, soc: null, compute_capability: null, module: null}
