---
# The known failures, by section of docs/troubleshooting.md. "make generate" rebuilds that page from this file, and the
# JSON that the code reads.
#
# by_hand      The whole fix for someone with one board and no Ansible, where "fix" names a variable, a role, a playbook
#              or L4T. A note with an empty one is left out of it.
# installs_torch  The commands that install this board's default torch and torchvision follow the way by hand.
# patterns     Phrases, listed under sure (the message means this), likely (its usual cause) or possible.
#              {text, only_on, beside} is one or a list with conditions of its own, or that counts only if a phrase
#              under "beside" is in the text too. An entry without any is looked up by id.
# ignoring     Phrases that only look like this failure. A pattern or a "beside" that ends inside one does not count.
# clues        Phrases that, elsewhere in the text, make this cause likelier. Those under "unless" rule it out.
# proof        Clues that a check adds to its text where the board bears the cause out. Without one, no check names it.
# only_on      Conditions that rule it out on a board known not to meet them.
# likelier_on  Conditions that make it likelier on a board known to meet them.
# fallback     It is named only for a message that has no other sure or likely cause.
# notes        Additions to the fix, each {when, text, by_hand} for boards known to meet its conditions.
# core         For a failure from the forum threads behind the collection: what is done about it, and how.
#
# Equal causes keep this file's order. In a fix, <compute capability>, <toolkit package>, <cudnn package> and <python>
# become the board's where those are known.
#
# Conditions: l4t, cudnn and python (the system's) are version ranges, soc is a list, and lacks_cuda is a range that no
# installed toolkit is in. Ranges use <, >=, == and != alone. Only "jetson-doctor explain" knows the rest: has_apt,
# lacks_apt, has_pip and lacks_pip list package names with wildcards, of which any or none is installed, and torch lists
# any of cpu, cuda and absent. A condition that is not known rules nothing out.
#
# A phrase is matched by its letters and digits alone, in any case. {a|b} is either, <n> is a number or nothing, <word>
# is up to 40 letters and ... is up to 400. ^ starts a line, $ ends one, and a final ' ends a word.

Reaching a board:
  - id: board-does-not-answer
    patterns:
      sure:
        - "{via|over} ssh: ... {No route to host|Network is unreachable|Host is down}"
        - "{via|over} ssh: ... port <n>: {Connection|Operation} timed out"
    cause: Nothing answers at this address. The board is off, still booting or on another network, or its address has changed.
    fix: >-
      Check its power and its cable or Wi-Fi, and that the inventory has the address that `ip address` shows on the
      board. 192.168.55.1 answers only on the computer that the board's USB cable is plugged into. Then run again.
    by_hand: >-
      Check the board's power and its cable or Wi-Fi. On the board, `ip address` shows its address: use that one.
      192.168.55.1 answers only on the computer that the board's USB cable is plugged into.

  - id: ssh-not-served
    patterns:
      sure:
        - "{via|over} ssh: ... port <n>: Connection refused"
        - "{via|over} ssh: ... {kex_exchange_identification|during banner exchange}"
    cause: >-
      Something has this address, but no SSH server answers on this port. The board may still be booting or waiting in
      its first-boot setup, or the address may now be another machine's.
    fix: >-
      Finish the first-boot setup, or wait a minute, and run again. Otherwise check ansible_host and ansible_port, and
      on the board run `sudo systemctl enable --now ssh`.
    by_hand: >-
      Finish the first-boot setup, or wait a minute, and try again. Otherwise check the address and the port, and on
      the board run `sudo systemctl enable --now ssh`.

  - id: board-name-unknown
    patterns:
      sure: ["{via|over} ssh: ... Could not resolve hostname"]
    cause: The controller finds no address for this name. A name that ends in .local is known only while its board is on.
    fix: Correct the name in the inventory, or give the board's address there as ansible_host.
    by_hand: Check how the name is spelt, or use the address that `ip address` shows on the board.

  - id: ssh-login-refused
    patterns:
      sure:
        - "{via|over} ssh: ... Permission denied ({publickey|password|keyboard-interactive|gssapi}"
        - "{via|over} ssh: ... Too many authentication failures"
        - "Invalid/incorrect password: Permission denied"
    unless: [man-in-the-middle]
    cause: The board refused the login. The user is wrong, or the key or password is; SSH does not tell which.
    fix: >-
      Set ansible_user to the user that was made at the board's first boot. Give that user your key with `ssh-copy-id
      USER@BOARD`, or name the right key in ansible_ssh_private_key_file (it must have mode 600), or log in by password
      with -k. If your agent holds many keys, also set ansible_ssh_common_args to `-o IdentitiesOnly=yes`.
    by_hand: >-
      Log in as the user that was made at the board's first boot. Give that user your key with `ssh-copy-id
      USER@BOARD`, or name the right key with `ssh -o IdentitiesOnly=yes -i KEY USER@BOARD`. A key file must have mode
      600.

  - id: ssh-host-key-changed
    patterns:
      sure:
        - "{via|over} ssh: ... REMOTE HOST IDENTIFICATION HAS CHANGED"
        - "{via|over} ssh: ... has changed and you have requested strict checking"
        - "{via|over} ssh: ... is disabled to avoid man-in-the-middle attacks"
    cause: >-
      The host key is not the one that this address had before. The board was reflashed, or another machine has the
      address: every Jetson on USB is 192.168.55.1. Someone could also be intercepting the connection.
    fix: >-
      If you expect the change, forget the old key with the `ssh-keygen -R` command that ssh prints, or with
      `ssh-keygen -R ADDRESS`. Log in once with ssh to accept the new key, and run again.

  - id: ssh-host-key-unknown
    patterns:
      sure: ["{via|over} ssh: ... Host key verification failed"]
    unless: [has changed and you have requested strict checking]
    cause: The controller has not seen this board's host key before, and it was not accepted.
    fix: Log in once with `ssh USER@BOARD`, accept the key, and run again.

  - id: ssh-connection-lost
    fallback: true
    patterns:
      likely:
        - "{via|over} ssh: ... {closed by remote host|Connection reset by|Broken pipe|not responding}"
        - "{via|over} ssh: ... connection to <word> closed"
    unless: [kex_exchange_identification]
    cause: The connection broke during the run. The board lost its network or its power, or was restarted.
    fix: Run again once it answers; the run takes up its work. If this recurs under load, suspect the power supply.

Space, memory and power:
  - id: disk-full
    core:
      handling: [prevented, detected, explained]
      how: "`preflight` adds up the space that an install needs. `verify` warns when little is free."
    patterns:
      sure: [No space left on device, Too little space on ... is needed, "You don't have enough free space in"]
    unless: [inotify, unable to write to file </torch_, unable to allocate shared memory(shm)]
    cause: >-
      A filesystem is full, or nearly so. JetPack leaves little of a small SD card or eMMC, and pip needs room for
      torch several times over. /tmp can fill up while the destination still has room.
    fix: >-
      Find it with `df -h` and free some space; `python -m pip cache purge` and `sudo apt-get clean` are a start. For
      more room, set jetson_nvme_device to an NVMe drive, or jetson_data_dir to a folder on a larger drive, and run
      site.yml. For a pip of your own, point TMPDIR there too.
    by_hand: >-
      Find the full filesystem with `df -h`. `<python> -m pip cache purge` and `sudo apt-get clean` free some space,
      and `sudo du -xh -d 2 / | sort -h | tail` shows what takes the rest. If you have a larger drive, keep your
      environments and models there, and run pip with TMPDIR set to a folder on it.

  - id: process-killed-out-of-memory
    core:
      handling: [prevented, detected, explained]
      how: The `swap` role adds swap on disk. `verify` warns when there is only zram, and reports a check that is killed.
    patterns:
      likely:
        - ^<n> Killed$
        - ^<n> Killed {python|pip|sudo}
        - "{bash:|line} <n>: Killed {python|pip|sudo}"
        - "{bash:|line} <n>: Killed$"
        - "Out of memory: {Killed|Kill} process"
        - killed by SIGKILL
        - killed by the OOM killer
        - "Failed with result 'oom-kill'"
        - "DataLoader worker (pid <n>) is killed by signal: Killed"
        - "{exited with|exit} code 137'"
        - died with <Signals.SIGKILL
        - "process has died [pid <n>, exit code -9'"
        - "OOMKilled: true"
      possible: ["code=killed, status=9/KILL"]
    unless: [Killed process <n> (cc1plus), "State 'stop-sigterm' timed out"]
    cause: >-
      The process was killed, most probably by the kernel for lack of memory. The CPU and the GPU share one RAM, and
      just starting CUDA and cuDNN can take over 1 GB. JetPack's zram swap is in that same RAM, so it helps little.
    fix: >-
      Confirm it with `sudo dmesg | grep -i "killed process"`. Run site.yml for a swap file on disk, and if it recurs,
      raise jetson_swap_size; one 2 GB Nano needed 16G. Stop the desktop and other large programs, or use a smaller
      model or batch.
    by_hand: >-
      Confirm it with `sudo dmesg | grep -i "killed process"`. Stop the desktop and other large programs, or use a
      smaller model or batch. If `swapon --show` lists only zram, `df -h /` shows room and there is no /swapfile yet,
      add swap with `sudo fallocate -l 4G /swapfile && sudo chmod 600 /swapfile && sudo mkswap /swapfile && sudo
      swapon /swapfile`. To keep it after a reboot, add the line `/swapfile none swap sw,nofail 0 0` to /etc/fstab.

  - id: no-disk-swap
    cause: >-
      The board has no swap on disk. zram does not count, since it lives in the RAM that the CPU and the GPU share.
      When that runs out, the kernel kills a process.
    fix: Run site.yml, which makes a swap file. jetson_swap_size sets its size, and jetson_swap_path its place.
    by_hand: >-
      If `df -h /` shows well over 4 GB free and there is no /swapfile yet, run `sudo fallocate -l 4G /swapfile &&
      sudo chmod 600 /swapfile && sudo mkswap /swapfile && sudo swapon /swapfile`. To keep it after a reboot, add the
      line `/swapfile none swap sw,nofail 0 0` to /etc/fstab.

  - id: dataloader-shared-memory
    patterns:
      sure:
        - Unexpected bus error encountered in worker
        - "DataLoader worker (pid <n>) is killed by signal: Bus error"
        - insufficient shared memory (shm)
        - workers are out of shared memory
        - unable to write to file </torch_
        - unable to allocate shared memory(shm)
      possible:
        - DataLoader worker (pid(s) <n>) exited unexpectedly
        - Bus error (core dumped)
        - "^Bus error$"
    cause: >-
      Shared memory has run out. A DataLoader's workers pass their batches through /dev/shm, which has only 64 MB in a
      container unless you ask for more.
    fix: >-
      Start the container with `--shm-size=1g` or `--ipc=host`, or set `shm_size` in its Compose file. Outside a
      container, look at `df -h /dev/shm` and `free -m`, and use a smaller batch. `num_workers=0` needs no shared
      memory at all.

  - id: l4t-36-4-7-allocation-regression
    patterns:
      likely: ["NvMapMemAllocInternalTagged: <n> error 12", "NvMapMemHandleAlloc: error 0"]
      possible: [NVML_SUCCESS == r INTERNAL ASSERT FAILED, CUBLAS_STATUS_ALLOC_FAILED]
    only_on: {l4t: ==36.4.7}
    likelier_on: {l4t: ==36.4.7}
    cause: >-
      Owners report that L4T 36.4.7 refuses GPU allocations while memory is available: large ones, and small ones too
      while the page cache is full. A routine system update of 36.4 installs it. On any other, the same NvMap lines
      mean a real shortage.
    fix: >-
      Move the board to L4T 36.5 (JetPack 6.2.2) while you can reach it; the collection never upgrades L4T. That cured
      most, though not all, of one owner's failures. Until then, load smaller models, and just before that run
      `sync; echo 3 | sudo tee /proc/sys/vm/drop_caches`.
    by_hand: >-
      Load smaller models, and just before that run `sync; echo 3 | sudo tee /proc/sys/vm/drop_caches`. When you are
      next to the board and have a backup, move it to JetPack 6.2.2 by its maker's instructions. That cured most,
      though not all, of one owner's failures.

  - id: nvml-assert-masks-allocation-failure
    patterns:
      sure: [NVML_SUCCESS == r INTERNAL ASSERT FAILED]
    cause: >-
      The GPU is out of memory, although torch asks for a bug report: it tried to describe the shortage through NVML,
      which Jetsons have only in part. The page cache and fragmentation can bring this on with gigabytes available.
    fix: &use_less_gpu_memory >-
      Use a smaller model or batch, and stop other programs that hold memory. Just before loading the model, try
      `sync; echo 3 | sudo tee /proc/sys/vm/drop_caches`, or a reboot.

  - id: gpu-out-of-memory
    patterns:
      likely:
        - "{CUDA|CUDA error:} out of memory"
        - "cuda runtime error (2) : out of memory"
        - "NvMapMemAllocInternalTagged: <n> error 12"
        - "NvMapMemHandleAlloc: error 0"
        - "{cudaMalloc|cuMemAlloc|cuMemHostAlloc|cuCtxCreate} failed: out of memory"
        - cudaErrorMemoryAllocation
        - CUDA_ERROR_OUT_OF_MEMORY
        - "{Cuda Runtime|Cuda failure 2:|Cuda Error in <word>: 2} (out of memory)"
        - "Error Code <n>: OutOfMemory"
        - unable to allocate CUDA<n> buffer
        - Device memory is insufficient to use tactic
        - "Tactic Device request: <n>MB Available"
        - Skipping tactic <n> due to insufficient memory
        - CUDNN_STATUS_ALLOC_FAILED
        - OOM when allocating tensor
      possible: [CUBLAS_STATUS_ALLOC_FAILED]
    cause: The GPU could not get memory. It has none of its own, and competes for the RAM with every other program.
    fix: *use_less_gpu_memory

  - id: board-powers-off-under-load
    patterns:
      sure:
        - System throttled due to over-current
        - "soctherm: OC ALARM"
        - System is now being throttled
    cause: >-
      The board draws more current than it may, or than its supply delivers. An Orin slows down. A Nano on micro-USB
      or a battery can switch off, and Ansible then finds it unreachable.
    fix: >-
      Use a stronger supply: on a Nano, 5 V and 4 A through the barrel jack. To test the theory, choose a lower power
      mode with nvpmodel, such as the Nano's 5 W.

  - id: power-tool-needs-root
    patterns:
      sure:
        - "NVPM ERROR: Error opening ... : 13'"
        - Run this script(<word>jetson_clocks<word>) as a root user
    cause: >-
      nvpmodel or jetson_clocks ran without root, and may not open its files. 13 is the number of "Permission denied".
    fix: Run the same command with sudo, as in `sudo nvpmodel -q` or `sudo jetson_clocks --show`.

  - id: power-mode-not-applied
    patterns:
      sure:
        - "NVPM ERROR: {request for bad power mode|Bad parameter|bad input|failed to set power mode|Error writing|failed to write}"
        - "NVPM WARN: {power mode is not set|Reboot required}"
      likely:
        - NVPM ERROR
        - "nvpmodel.service: Failed with result"
    ignoring: ["NVPM ERROR: Error opening ... : 13'"]
    cause: >-
      nvpmodel did not set the power mode, so the board may be slower than you meant. Each module numbers its modes in
      its own way, and 0 can be a slow one. Some modes need a reboot, and declining it cancels the change. A file that
      nvpmodel cannot find or write can also mean that /etc/nvpmodel.conf is for another module.
    fix: >-
      Find the mode's number by its name in /etc/nvpmodel.conf, set it with `sudo nvpmodel -m NUMBER`, and confirm
      with `nvpmodel -q`. Or give its name in jetson_power_mode.
    by_hand: >-
      List this board's modes with `grep POWER_MODEL /etc/nvpmodel.conf`, set one by its ID with `sudo nvpmodel -m
      NUMBER`, and confirm with `sudo nvpmodel -q`. If it asks for a reboot, answer yes only when the robot may stop
      and you can reach it.

Access to the GPU:
  - id: gpu-device-permission
    patterns:
      sure: [NvRmMemInitNvmap failed with Permission denied, "NvRmMemInit failed**** error type: 196626", "Permission denied: '/dev/{nvmap|nvhost|nvgpu}"]
      likely: [NvRmMemInit failed, "error 801: operation not supported"]
    cause: >-
      The user may not open the GPU's device nodes, which belong to the group video and, from JetPack 6, to render.
      Root is not affected, and a desktop login can hide it until the board runs without a screen.
    fix: >-
      Run site.yml with jetson_user set to that user, or add the user to video and render yourself. Then log in again
      and restart the user's services. In a unit, SupplementaryGroups=video render does the same.
    by_hand: >-
      As the user who runs torch, run `sudo usermod -aG video "$USER"`, and `sudo usermod -aG render "$USER"` if
      `getent group render` prints a line. Then log out and in again, and restart that user's services. In a
      container, add `--group-add video` to `docker run`.

  - id: gpu-init-fails-after-root-moved-to-nvme
    patterns:
      possible: [NvRmMemInit failed]
    clues: [rootOnNVMe, setssdroot]
    unless: [Permission denied, "error type: 196626"]
    only_on: {l4t: <33}
    cause: >-
      On one TX2 whose root filesystem was switched to NVMe during boot, the GPU did not start on some boots. Nobody
      found out why.
    fix: >-
      No cure is known. If root sees the error too and the board uses such a script, leave the root filesystem where
      it was flashed, and use the drive for data with jetson_nvme_device.
    by_hand: >-
      No cure is known. If the error also comes with sudo, and a script moves the root filesystem to NVMe at boot,
      leave the root filesystem where it was flashed and use the drive for data alone.

  - id: torch-needs-newer-driver
    patterns:
      sure: [The NVIDIA driver on your system is too old]
      likely:
        - CUDA driver version is insufficient for CUDA runtime version
        - text: &no_gpu
            - "cuda.is_available()<word> False'"
            - "{CUDA|GPU} {is|} {available|enabled} {|in torch|in PyTorch}: False'"
            - Invalid CUDA <word> requested
            - "CUDA unavailable, invalid device"
            - "CUDA {is not|not|isn't} available'"
            - "{torch|PyTorch} {cannot|can't|does not|doesn't|is not|not} {see|find|detect|detecting|recognize} {the|my|a|} {GPU|CUDA}"
          beside: ["{torch|version} <n>+cu13", "CUDA used to build PyTorch: 13"]
          only_on: {l4t: <38, torch: [cuda, absent]}
        - cudaErrorInsufficientDriver
        - the provided PTX was compiled with an unsupported toolchain
    ignoring: &not_about_a_missing_gpu
      - "cuda.is_available()<word>True<word> False'"
      - "cuda.is_available() else<word> False'"
      - "^{if|elif} {|not} torch.cuda.is_available()<word> False'"
      - "Invalid CUDA ... torch.cuda.is_available(): True"
      - "{OpenCV|cv2|onnxruntime|dlib|TensorFlow} {CUDA|GPU} {is|} {available|enabled}: False'"
    cause: >-
      This torch was built for a newer CUDA than the board's driver supports, as PyPI's 2.11 and later are on JetPack
      6. A Jetson gets its driver with L4T, so the download that torch suggests does not apply.
    fix: >-
      Leave the driver alone, and run site.yml to get the torch for this L4T release. plan.yml shows which that is.
    by_hand: Leave the driver alone, and install the torch that was built for this board.
    installs_torch: true
    notes: &no_torchvision
      - when: {l4t: <35.2}
        text: No torchvision is published for this JetPack's own Python, so site.yml compiles one, which can take an hour or more.
        by_hand: ""

  - id: no-such-gpu-number
    patterns:
      sure:
        - "CUDA error: invalid device ordinal"
        - "Attempting to deserialize object on CUDA device <n> but torch.cuda.device_count() is 1'"
      likely:
        - "Invalid CUDA ... torch.cuda.is_available(): True"
    cause: The program asks for a GPU by a number that the board does not have. A Jetson has one GPU, number 0.
    fix: >-
      Ask for `cuda:0`, or `device=0`. Load a checkpoint from a machine with several GPUs with
      `torch.load(FILE, map_location="cuda:0")`.

  - id: gpu-not-available
    patterns:
      possible:
        - torch finds no GPU
        - No CUDA GPUs are available
        - Found no NVIDIA driver on your system
        - no CUDA-capable device is detected
        - text: *no_gpu
          only_on: {torch: [cuda, absent]}
        - "{cudaErrorNoDevice|CUDA_ERROR_NO_DEVICE}"
        - "CUDA initialization: {CUDA unknown error|Unexpected error from cudaGetDeviceCount}"
        - CUDA initialization failure with error
        - "cuInit failed:"
        - CUDA driver initialization failed
        - NvRmGpuLibOpen failed
    ignoring: *not_about_a_missing_gpu
    clues:
      - "CUDA used to build PyTorch: {10|11|12}"
      - "{torch|version} <n>+cu{11|12}"
      - a0+<word>.nv2
      - "{0|1}+nv2{2|3|4}.{0|1}"
    cause: >-
      This torch was built with CUDA, but cannot reach a GPU. The user may lack access to it, the torch may be for
      another JetPack, or this is a container without the nvidia runtime.
    fix: >-
      Run site.yml with jetson_user set to the user who runs torch, and log in again. Start containers with
      `--runtime nvidia`. Where no GPU is expected, as in an image build, set jetson_verify_require_gpu to false.
    by_hand: >-
      Run `jetson-doctor` as the user who runs torch: it tries the GPU's device files and the build. If `id` does not
      list the group video, run `sudo usermod -aG video,render "$USER"` (without render before JetPack 6) and log in
      again. Start containers with `--runtime nvidia`, and see that `echo $CUDA_VISIBLE_DEVICES` prints nothing or 0.
      Where no GPU is expected, as in an image build, use `jetson-doctor --no-require-gpu`.

  - id: nvidia-smi-not-on-jetson
    patterns:
      likely:
        - "nvidia-smi{|'}{: command not found|: not found| not found| was not found}"
        - "{command not found:|No such file or directory:} 'nvidia-smi'"
        - "NVMLError_{NotSupported|LibraryNotFound|DriverNotLoaded}"
        - NVML Shared Library Not Found
        - "libnvidia-ml.so<n>: cannot open shared object file"
      possible:
        - NVIDIA-SMI has failed because it
        - "Can't initialize NVML"
    cause: >-
      A Jetson has no nvidia-smi or NVML before JetPack 6, and only a part of them since. That says nothing about
      whether CUDA works.
    fix: >-
      Watch the GPU with `sudo tegrastats`, and test it with `jetson-doctor`. In a program, turn off the part that
      asks NVML. Leave out the driver packages that Ubuntu suggests: they are for PCs, and can break the board's own.

  - id: gpu-kernel-timed-out
    patterns:
      sure:
        - the launch timed out and was terminated
        - cudaErrorLaunchTimeout
    cause: >-
      One kernel ran for so long that the GPU's watchdog stopped it. A small board gets there with a large input, a
      slow power mode or too little memory.
    fix: >-
      Use a smaller input, batch or model, and stop the desktop and other programs that use the GPU. Look at `free -m`
      while it runs, and at the power mode with `sudo nvpmodel -q`.

  - id: gpu-kernel-crashed
    patterns:
      possible:
        - an illegal memory access was encountered
        - unspecified launch failure
        - "CUDA error: misaligned address"
        - cudaErrorIllegalAddress
    cause: >-
      A GPU kernel crashed, usually on a buffer of the wrong size or a bad index. The error surfaces at a later call,
      and every call after it fails too.
    fix: >-
      Run the program with CUDA_LAUNCH_BLOCKING=1 to find the real line. If `jetson-doctor` passes, look at the sizes
      that the program gives to its extension or TensorRT engine. If it comes only under load, suspect the power
      supply.

The wrong torch:
  - id: pypi-cpu-wheel-installed
    patterns:
      likely:
        - Torch not compiled with CUDA enabled
        - this torch was built without CUDA
        - "CUDA used to build PyTorch: {None|Could not collect}"
        - PyTorch is not linked with support for cuda devices
        - Cannot initialize CUDA without ATen_cuda library
        - "torch._C' has no attribute '_cuda_"
        - "torch.version.cuda{| is}: None'"
        - text: *no_gpu
          only_on: {torch: [cpu, absent]}
        - text: *no_gpu
          beside: ["{torch|version} <n>+cpu"]
    ignoring: *not_about_a_missing_gpu
    clues: ["{torch|version} {1|2}<n>+cpu"]
    cause: >-
      This torch is a CPU-only build. Up to 2.10, that is what `pip install torch` takes from PyPI on a Jetson, even
      with NVIDIA's index added beside it.
    fix: >-
      Run site.yml, which installs the CUDA build for this JetPack, and use the Python in /opt/jetson/pytorch. To
      repair a virtual environment of your own, name it in jetson_pytorch_venv.
    by_hand: >-
      Replace it with the CUDA build for this board. Afterwards, a package that wants another torch would bring the
      CPU one back: install such a package with `--no-deps`.
    installs_torch: true
    notes: *no_torchvision

  - id: later-install-replaces-torch
    patterns:
      sure: [torchvision==<word> is incompatible with torch==]
      possible: [Torch not compiled with CUDA enabled]
    clues: ["Successfully uninstalled torch-{1|2}", uv sync]
    cause: >-
      A later install replaced the Jetson's torch or torchvision with PyPI's, and reported success. NVIDIA's builds
      are pre-releases, so 2.5.0a0 does not satisfy torch>=2.5. `uv sync` follows its lock file in any case.
    fix: >-
      Run site.yml, which puts both back and pins them against pip. List further packages in
      jetson_pytorch_packages, and one that insists on another torch in jetson_pytorch_no_deps.
    by_hand: >-
      Put the board's pair back. Afterwards, try each install with `<python> -m pip install --dry-run NAME` first (pip
      22.2 or later), and use `--no-deps` for a package that would bring another torch.
    installs_torch: true
    notes: *no_torchvision

  - id: requirement-conflicts-with-pinned-torch
    patterns:
      sure: ["The user requested (constraint) {torch|torchvision}=={0|1|2}"]
    cause: >-
      A package asks for another torch or torchvision than the pinned one, so pip stopped instead of replacing it.
      NVIDIA's 2.5.0a0 counts as older than 2.5.
    fix: >-
      Choose a release of that package that accepts this torch, or list it in jetson_pytorch_no_deps. To move to another
      torch, set jetson_pytorch_version and run site.yml.
    by_hand: >-
      Choose an older release of that package, which `<python> -m pip index versions NAME` lists. Or run `<python> -m
      pip install --no-deps NAME`, and install its other needs yourself.

  - id: same-version-different-build
    patterns:
      sure: ["{torch|torchvision|torchaudio} is already installed with the same version as the provided wheel"]
    cause: >-
      pip skipped the wheel because that version number is installed already. The installed build may be another one,
      such as PyPI's CPU-only build.
    fix: >-
      Install the file with `--force-reinstall --no-deps`. Or name it in jetson_pytorch_wheels, set
      jetson_pytorch_version and run site.yml, which tells builds of one version apart.
    by_hand: Run `<python> -m pip install --force-reinstall --no-deps FILE.whl`.

  - id: user-site-or-wrong-interpreter
    patterns:
      likely:
        - "No module named 'torch'"
        - {text: "No module named 'torchvision'", only_on: {has_pip: [torchvision]}}
        - "module 'torch._C' has no attribute '<word>StorageBase'"
        - "No module named torch$"
        - "partially initialized module 'torch' has no attribute"
      possible:
        - text: Torch not compiled with CUDA enabled
          only_on: {torch: [cuda]}
    ignoring: &part_of_torch
      - "No module named 'torch.{nn|_six|_dynamo|_custom|_C._|distributed|utils}"
      - "No module named 'torchvision.{transforms|models}"
    likelier_on: {torch: [cuda]}
    cause: >-
      Python does not find the torch that you meant. Each interpreter, environment and user has its own packages, and
      a second copy in ~/.local, on PYTHONPATH or in the working folder shadows the installed one.
    fix: >-
      Start the environment's Python by its full path, by default /opt/jetson/pytorch/bin/python; site.yml makes it if
      there is none. `python -c "import torch; print(torch.__file__)"` shows which copy wins. Uninstall the stray one,
      or take its folder off PYTHONPATH.
    by_hand: >-
      `<python> -c "import torch; print(torch.__file__)"` shows which copy wins. If its folder is in `echo
      $PYTHONPATH`, take that folder off PYTHONPATH in the shell's start-up file that sets it, and log in again. If it
      is under ~/.local, run `<python> -m pip uninstall torch` once. If it is in the working folder, rename it. If
      torch is in another environment, start that one's Python by its full path, without sudo.

  - id: folder-passes-for-a-package
    patterns:
      likely:
        - "cannot import name <word> from <word> (unknown location)"
    cause: >-
      Python took a plain folder of that name for the package. An uninstall can leave one behind, and a clone of the
      project's source beside your program is one too.
    fix: >-
      `<python> -c "import NAME; print(NAME.__path__)"` shows the folder. Rename it, and install the package if it is
      then missing.

  - id: torch-not-installed
    patterns:
      possible:
        - {text: "No module named 'torch'", only_on: {torch: [absent]}}
        - {text: "No module named 'torchvision'", only_on: {lacks_pip: [torchvision]}}
    ignoring: *part_of_torch
    likelier_on: {torch: [absent]}
    cause: It may not be installed yet. JetPack includes neither torch nor torchvision, and PyPI's do not fit most Jetsons.
    fix: Run site.yml, and use the Python in /opt/jetson/pytorch.
    by_hand: Install the build for this board, unless another environment has it already.
    installs_torch: true

  - id: torch-files-of-two-builds
    fallback: true
    patterns:
      likely:
        - "module 'torch._C' has no attribute"
        - "cannot import name '<word>' from 'torch._C'"
        - "torch/lib/lib{torch_python|torch_cuda|torch_cpu|c10_cuda|shm}.so: undefined symbol"
        - "lib{torch_global_deps|torch_python|torch_cpu}.so: cannot open shared object file"
    ignoring:
      - "module 'torch._C' has no attribute '{_cuda_|_c10d|_distributed|_rpc|_dist_autograd}"
      - "module 'torch._C' has no attribute '<word>StorageBase"
      - "undefined symbol: {s|d|c|z}{gesdd|gemm|getrf|gesv}"
    cause: >-
      torch's Python files and its libraries do not belong together, or some are gone. An install was cut off or laid
      over another, or LD_LIBRARY_PATH leads to another torch's libraries.
    fix: Take any other torch's folder off LD_LIBRARY_PATH. Then run site.yml with jetson_pytorch_version set.
    by_hand: Take any other torch's folder off LD_LIBRARY_PATH. If that is not it, install torch afresh.
    installs_torch: true

  - id: torch-not-on-the-index
    patterns:
      sure:
        - "{No matching distribution found for|satisfies the requirement} {torch|torchvision}{|>=|==}{0|1|2}"
        - "{No matching distribution found for|Unable to find installation candidates for} {torch|torchvision}'"
        - "Distribution `{torch|torchvision}=={0|1|2}<word> @ registry"
    unless: &index_did_not_answer
      - Failed to establish a new connection
      - certificate verify failed
      - has inconsistent version
    cause: >-
      The index has no such torch or torchvision for this Python and CPU. Commands and requirement files for PCs do
      not carry over, since a Jetson's builds are published elsewhere, one for each JetPack.
    fix: Run site.yml, and take torch and torchvision out of the requirements that you install afterwards.
    by_hand: >-
      Take torch and torchvision out of the command or the requirements file, and install the board's own pair first.
    installs_torch: true

  - id: package-needs-newer-torch
    patterns:
      sure:
        - "infer_schema(func): {Parameter|Return} <word> has unsupported type"
        - Disabling PyTorch because PyTorch >= <n> is required
        - require users to upgrade torch to at least
      likely:
        - "{requires|needs} {torch|PyTorch} {|version} {|of at least|at least} {1|2}<n> {or later|or higher|or newer|or above|or greater|and above}"
        - "{torch|PyTorch} {|version} {1|2}<n> {|or later|or higher|or newer} is required"
        - "{Error|Exception}: <word> {requires|needs} {torch|PyTorch} {|version} {1|2}"
        - "requires torch<word> but you {have|'ll have} torch"
        - "{only available|only supported} {for|with|in|on} {torch|PyTorch} {|version} {1|2}"
        - "Please {upgrade|update} {your|to|} {torch|PyTorch}'"
        - "module 'torch' has no attribute '{float8|float4|uint16|uint32|uint64|int1|compile|xpu|mps|accelerator}"
        - "module 'torch' has no attribute '{library|export|func|amp|autocast|inference_mode|get_default_device|set_default_device|_dynamo|concat|frombuffer}"
        - "module 'torch.{library|compiler|amp|utils._pytree|serialization|_dynamo|_inductor|export|cpu|_subclasses}<word> has no attribute"
        - "module 'torch.{nn|nn.functional|backends|backends.cuda}' has no attribute '{scaled_dot_product_attention|RMSNorm|rms_norm|SiLU|Mish}"
        - "module 'torch.{nn|nn.functional|backends|backends.cuda}' has no attribute '{Hardswish|Buffer|attention|mps|sdp_kernel|enable_}"
        - "{No module named|cannot import name '<word>' from} 'torch.{_dynamo|_inductor|_custom_op|_subclasses|_higher_order|library|compiler|export}"
        - "{No module named|cannot import name '<word>' from} 'torch.{amp|fx|ao.quantization|func|nn.attention|utils._pytree|serialization|profiler}"
        - "got an unexpected keyword argument '{weights_only|enable_gqa|label_smoothing}'"
        - "load_state_dict() got an unexpected keyword argument 'assign'"
        - Attempted to read a PyTorch file with version
        - Unsupported ONNX opset version
        - text:
            - "module 'torch' has no attribute"
            - "module 'torch.{nn|utils|onnx|optim|cuda|backends|autograd|jit|fx|linalg|ops}<word> has no attribute"
            - "cannot import name '<word>' from 'torch'"
            - "{No module named|cannot import name '<word>' from} 'torch.{nn|utils|onnx|optim|cuda|backends|autograd}"
          beside: &in_a_library ["{site|dist}-packages/"]
    ignoring:
      - "{site|dist}-packages/torch'"
      - "{torchvision|torchaudio} <word> requires torch<word> but you have torch"
    cause: >-
      A package needs a newer torch than this one. A board's torch is tied to its JetPack, while pip takes the newest
      of everything else. A torch with a0 in its version also lacks some of what that release has.
    fix: >-
      Pin an older release of the package in the traceback in jetson_pytorch_packages. For the infer_schema error of
      transformers, that is "transformers<5.5". Or choose a later torch with jetson_pytorch_version, if the board has
      one.
    by_hand: >-
      Install an older release of the last package in the traceback that is not torch, from about the date of your
      torch: `<python> -m pip install "NAME<VERSION"`. For the infer_schema error of transformers, that is `<python>
      -m pip install "transformers<5.5"`. Do not let pip upgrade torch, since PyPI's will not fit most Jetsons.

  - id: torch-lacks-board-architecture
    patterns:
      sure: ["with CUDA capability sm_<n> is not compatible with the current PyTorch installation"]
      likely: [no kernel image is available for execution on the device]
    clues: [which is of compute capability (CC)]
    cause: >-
      torch itself has no code for this GPU, because the wheel is for Arm servers or for another Jetson. It finds the
      GPU and copies tensors to it, and then the first kernel fails.
    fix: Run site.yml, which chooses the wheel by L4T release, SoC and Python. plan.yml shows its choice first.
    by_hand: Replace it with the build for this board's GPU.
    installs_torch: true
    notes: *no_torchvision

  - id: orin-unsupported-warning-but-runs
    patterns:
      likely:
        - Orin which is of compute capability (CC) 8.7
        - which supports hardware CC >=8.0,<9.0 except 8.7
        - No published PyTorch CUDA builds for release <word> support this GPU
    only_on: {soc: [tegra234]}
    cause: >-
      This torch has code for sm_80 but not for Orin's sm_87, and calls the GPU unsupported. On JetPack 7.2 owners run
      real work on such builds all the same. With a CUDA 12.6 build, a hard failure has followed the warning.
    fix: >-
      If the GPU checks of verify.yml pass, the kernels that it tries do run here, and you can keep this torch. If
      not, run site.yml for the build that suits this L4T release.
    by_hand: >-
      Run `jetson-doctor --python <python>`. If its GPU checks pass, the kernels that it tries do run here, and you
      can keep this torch. If not, it prints the commands for the build that suits this board.

  - id: wheel-not-supported-on-platform
    patterns:
      sure:
        - is not a supported wheel on this platform
        - Invalid wheel filename
        - ".whl is not a valid wheel filename"
        - text: is not compatible with the current platform
          beside: [".whl"]
        - "A {path|URL} dependency is incompatible with the current platform"
    cause: >-
      The wheel is for another Python or CPU than this pip's, or it was saved under a wrong name. JetPack 4, 5, 6 and
      7 come with Python 3.6, 3.8, 3.10 and 3.12, and for other pairings there is often no torch.
    fix: >-
      Keep the wheel's published name, and install it with the Python that its cp tag names. plan.yml shows what
      exists for the board, and jetson_pytorch_python chooses the interpreter.
    by_hand: >-
      Keep the wheel's published name. Its tag must fit `<python> --version`, as cp310 fits 3.10, and the name must
      end in aarch64.whl or any.whl. If the wheel is torch or torchvision, take those for this board.
    installs_torch: true

  - id: wheel-filename-metadata-mismatch
    patterns:
      sure: [Wheel version does not match filename, "has inconsistent version: {expected|filename has}"]
    cause: >-
      The version in the file's name is not the one inside it. NVIDIA's torch 2.5.0a0 has an extra build number in its
      name, so uv rejects it, and so does pip when it comes from an index or `--find-links`.
    fix: >-
      Give pip the file's path or address, or set UV_SKIP_WHEEL_FILENAME_CHECK=1 for uv. site.yml installs NVIDIA's
      wheel as it is.
    by_hand: >-
      Give pip the file itself, as in `<python> -m pip install ./FILE.whl`. For uv, set
      UV_SKIP_WHEEL_FILENAME_CHECK=1.

  - id: nvidia-snapshot-lacks-release-features
    cause: >-
      A torch whose version has a0 in it is a snapshot from before that release. It can lack functions that the
      release has, which shows as an ImportError or an AttributeError.
    fix: >-
      Choose a later torch with jetson_pytorch_version, give a build of the release itself in jetson_pytorch_wheels,
      or use an older version of the package that needs the function.
    by_hand: >-
      Install an older release of the package that needs the function, with `<python> -m pip install "NAME<VERSION"`.

  - id: torch-distributed-missing
    patterns:
      sure:
        - "module 'torch.distributed' has no attribute '{is_initialized|is_<word>_available|is_torchelastic|init_process_group|init_device_mesh}"
        - "module 'torch.distributed' has no attribute '{destroy_process_group|new_|get_|all_|batch_}"
        - "module 'torch.distributed' has no attribute '{reduce|broadcast|gather|scatter|barrier|monitored|send|recv}"
        - "module 'torch.distributed' has no attribute '{isend|irecv|group|ProcessGroup|Backend|Work|Logger|P2POp|_functional|_shard|_tensor|_remote}"
        - "module 'torch.distributed' has no attribute '{Store|TCPStore|FileStore|HashStore|PrefixStore|GradBucket}"
        - "module 'torch.distributed' has no attribute '{DeviceMesh|device_mesh|distributed_c10d|rpc|fsdp|tensor|algorithms}"
        - "{No module named|from} 'torch._C._distributed"
        - "module 'torch._C' has no attribute '_{c10d|distributed|rpc|dist_autograd}"
        - "Distributed package doesn't have {NCCL|MPI|Gloo} built in"
      likely:
        - "cannot import name '<word>' from 'torch.distributed"
        - "module 'torch.distributed.{rpc|nn|fsdp|tensor|distributed_c10d|device_mesh|algorithms|optim|autograd}' has no attribute"
        - "torch.distributed {|package} is not available"
        - "torch.distributed.is_available()<word> False'"
        - Requires distributed package to be available
        - text: ["module 'torch.distributed' has no attribute", "No module named 'torch.distributed"]
          beside: *in_a_library
    ignoring: ["torch.distributed.is_available()<word>True<word> False'"]
    cause: >-
      This torch was built without torch.distributed, or without the part that is asked for, as most of NVIDIA's for
      JetPack 5 were. Some libraries need it regardless of the number of GPUs.
    fix: >-
      Ask torch.distributed.is_available() before using it, or choose another build with jetson_pytorch_version.
      plan.yml says when a build is known to lack it.
    by_hand: >-
      `<python> -c "import torch; print(torch.distributed.is_available())"` prints False for such a build. In your own
      code, ask that before using torch.distributed. For a library, turn its distributed mode off or install an older
      release of it. Otherwise you need a torch that was compiled with USE_DISTRIBUTED=1.

Wrong numbers and failed operations:
  - id: cpu-nan-openblas-0-3-8
    core:
      handling: [prevented, detected, explained]
      how: The environment selects OpenBLAS's sound routines. `verify` probes for the NaNs and reads OpenBLAS's version.
    patterns:
      likely: ["tensor([nan, nan, nan", "27., 27., nan", Falling back to generic ARMV8 core]
    unless: ["nan], device='cuda"]
    only_on: {l4t: <36}
    cause: >-
      OpenBLAS 0.3.8 and 0.3.9, which NVIDIA's torch uses on Ubuntu 20.04 (JetPack 5), put NaNs into some CPU
      products and convolutions without any error. The fault is in their generic ARMV8 and Cortex-A53 routines, and
      Xavier and Orin get the generic ones. GPU results are not affected.
    fix: >-
      Set OPENBLAS_CORETYPE=CORTEXA57 before Python starts, in services too, in place of any other value. The
      environment that site.yml sets up does so by itself. OpenBLAS 0.3.10 and later do not have the fault.
    by_hand: >-
      Run `export OPENBLAS_CORETYPE=CORTEXA57` before Python starts, in place of any other value, and add that line to
      ~/.profile. A service needs `Environment=OPENBLAS_CORETYPE=CORTEXA57` in its unit.

  - id: cpu-wrong-math-gcc-neon
    patterns:
      likely: ["tensor([8.4078e-45, 0.0000e+00, 0.0000e+00, 1.4013e-45", "torch.{exp|sin|cos}(<word> tensor([<n>e-45"]
    only_on: {l4t: <33}
    cause: >-
      This torch computes exp, sin and other float32 functions wrongly on the CPU. GCC 7 and 8 miscompile its NEON
      code, which affects source builds on JetPack 4 and early copies of NVIDIA's wheels 1.7.0 and 1.9.0.
    fix: >-
      Move to another build with jetson_pytorch_version, or fetch NVIDIA's 1.9.0 again, since it was reissued under
      the same name. jetson_pytorch_build compiles one without that code.
    by_hand: Move to a build without the fault.
    installs_torch: true
    notes: *no_torchvision

  - id: wrong-numbers
    cause: >-
      An operation ran without an error but did not give the known answer. The fault lies in this build of torch, in a
      library under it or in the hardware.
    fix: >-
      Do not trust this board's results yet. Run site.yml with jetson_pytorch_version set to another build, and check
      again. If boards of the same kind pass, suspect this one's power supply or memory.
    by_hand: >-
      Do not trust this board's results yet. Restart it, and run `jetson-doctor` again on a stronger power supply. If
      that fails too, try another build of torch in a new virtual environment, and check it with `jetson-doctor
      --python PATH`.

  - id: cpu-inference-slow
    core:
      handling: [explained]
      how: It has no message, so only this page covers it.
    cause: >-
      NVIDIA's wheels are meant for the GPU. On one Orin, MobileNetV2 took about 60 times as long on the CPU as with
      PyPI's torch. The reason was never found.
    fix: >-
      Move the model and its input to the GPU. For work that must stay on the CPU, keep PyPI's torch in a second
      virtual environment.

  - id: cpu-lapack-missing
    patterns:
      sure: [LAPACK library not found in compilation, requires compiling PyTorch with LAPACK]
    cause: This torch was compiled without LAPACK, so it cannot invert, solve or factorise on the CPU.
    fix: >-
      Choose another build with jetson_pytorch_version, or do that step in numpy. Before compiling a torch of your
      own, install libopenblas-dev.
    by_hand: >-
      Do that step in numpy, as in `numpy.linalg.inv(x.numpy())`, or use another build of torch. Before compiling one
      yourself, run `sudo apt-get install libopenblas-dev`.

  - id: backward-event-device-type-mismatch
    core:
      handling: [detected, explained]
      how: "`verify` trains on the GPU, if you wish after importing modules that you name."
    patterns:
      sure: ["Event device type CUDA does not match blocking stream's device type CPU"]
    cause: >-
      Most likely another library made a CUDA context of its own before the forward pass, and the backward pass of a
      CUDA 11 torch cannot cope with that. PyCUDA's autoinit module and old releases of Taichi do this.
    fix: >-
      Make every library share CUDA's primary context: with PyCUDA, use pycuda.autoprimaryctx and make no other
      context. If training passes in verify.yml, look among your program's imports. One owner's error went away with
      a torch built for CUDA 12.2.
    by_hand: >-
      Make every library share CUDA's primary context: with PyCUDA, import pycuda.autoprimaryctx and make no other
      context. To find the library, run `jetson-doctor --import-first NAME` for each one that your program imports.
    notes:
      - when: {lacks_pip: [pycuda, taichi]}
        text: Neither PyCUDA nor Taichi is installed here, so it is another library that uses the GPU.

  - id: fp16-cudnn-no-algorithm
    core:
      handling: [detected, explained]
      how: "`verify` runs a small FP16 convolution forward and backward, and warns of a preview release."
    patterns:
      sure: [Unable to find a valid cuDNN algorithm to run convolution]
    cause: >-
      cuDNN had no way to run this convolution, which usually means that memory ran out. It has also been seen in FP16
      training with the preview of cuDNN 8 in JetPack 4.4 DP.
    fix: >-
      Use a smaller batch, and FP32 if that is not enough. If the small FP16 convolution in verify.yml fails too, the
      fault is in the software: use a production JetPack and the torch that site.yml chooses for it.
    by_hand: >-
      Use a smaller batch, and FP32 if that is not enough. If `jetson-doctor` fails on its small FP16 convolution too,
      the fault is in the software: flash a JetPack that is not a preview, and install its own torch.

  - id: cudnn-or-cublas-does-not-start
    fallback: true
    patterns:
      likely:
        - "{CUDNN|CUBLAS|CUSOLVER}_STATUS_{NOT_INITIALIZED|INTERNAL_ERROR|EXECUTION_FAILED|MAPPING_ERROR|ARCH_MISMATCH}"
        - "CUDNN_STATUS_SUBLIBRARY_{LOADING_FAILED|VERSION_MISMATCH}"
        - "{GET|FIND} was unable to find an engine to execute this computation"
        - "Could not {create|initialize} {cudnn|cublas}'"
        - Failed to get convolution algorithm
        - cuDNN version incompatibility
        - cuDNN Frontend error
        - No execution plans support the graph
    unless: [Plan failed with a cudnnException]
    cause: >-
      cuDNN or cuBLAS could not start, or could not run this operation. Either memory is short, since they take
      hundreds of megabytes to load, or the torch was built for another JetPack and does not fit the libraries that it
      found.
    fix: >-
      Stop other large programs, try a smaller batch, and run verify.yml. If its small convolution fails too, take any
      CUDA folders of your own off LD_LIBRARY_PATH, and run site.yml with jetson_pytorch_version set.
    by_hand: >-
      Look at `free -m`, stop other large programs and try a smaller batch. Then run `jetson-doctor`. If its small
      convolution fails too, memory is not the cause: take any CUDA folders of your own off LD_LIBRARY_PATH, and if it
      still fails, install the torch for this board.
    installs_torch: true

  - id: magma-missing
    core:
      handling: [detected, explained]
      how: "`verify` runs inverse, solve and their relatives on the GPU, and reports whether torch has MAGMA."
    patterns:
      likely: &no_magma [MAGMA library not found in compilation, requires compiling PyTorch with MAGMA]
    cause: >-
      This torch needs MAGMA for that operation on the GPU, and like NVIDIA's wheels it was built without. Later
      releases use cuSOLVER for much of it instead.
    fix: >-
      Do that one call on the CPU, as in `torch.inverse(x.cpu()).to(x.device)`, or choose a later torch with
      jetson_pytorch_version. Installing MAGMA beside this torch changes nothing.
    by_hand: >-
      Do that one call on the CPU, as in `torch.inverse(x.cpu()).to(x.device)`. Installing MAGMA beside this torch
      changes nothing.

  - id: magma-installed-torch-not-rebuilt
    core:
      handling: [detected, explained]
      how: "`verify` says so when MAGMA is on disk and torch was built without it."
    patterns:
      likely: [MAGMA not found. Compiling without MAGMA support]
      possible: *no_magma
    clues: [libmagma, MAGMA_HOME, /usr/local/magma, "{installed|built|compiled} MAGMA"]
    cause: >-
      torch was compiled without MAGMA, so a MAGMA that is on disk goes unused. No variable or library path turns it
      on afterwards.
    fix: >-
      Do those calls on the CPU. Or run site.yml with both jetson_magma_enabled and jetson_pytorch_build, which
      compiles MAGMA, torch and torchvision. Check that torch.cuda.has_magma is true afterwards.
    by_hand: >-
      Do those calls on the CPU, as in `torch.inverse(x.cpu()).to(x.device)`. Or compile torch again, which takes
      hours, with MAGMA_HOME set to MAGMA's folder. `<python> -c "import torch; print(torch.cuda.has_magma)"` should
      then print True.

  - id: cuda-linalg-undefined-symbol
    patterns:
      sure: ["undefined symbol: cusolver"]
    cause: >-
      This torch calls a function that JetPack's cuSOLVER does not have yet. It looks for it only when needed, so the
      import passes and inverse, qr and svd on the GPU fail. MAGMA has no part in it.
    fix: >-
      Do those calls on the CPU, or run site.yml with jetson_pytorch_version set. On JetPack 6.1 and 6.2, v2.5 was
      built for JetPack's cuSOLVER, and 2.9 and later get a newer one from NVIDIA's archive.
    by_hand: >-
      Do those calls on the CPU, as in `torch.inverse(x.cpu()).to(x.device)`. Or change to the torch that fits this
      board's cuSOLVER, which may be an older one.
    installs_torch: true

  - id: too-many-resources-for-launch
    core:
      handling: [prevented, detected, explained]
      how: The default torch is later than the faulty ones. `verify` runs a large bilinear upsampling.
    patterns:
      sure: [too many resources requested for launch]
    cause: >-
      A kernel asked for more threads in a block than this GPU has the resources for. Nano, TX1 and TX2 cannot give
      1024 to a heavy one. Some extensions ask for that many, as does a torch without NVIDIA's patch, such as 1.1.
    fix: >-
      If the kernel is torch's, run site.yml with jetson_pytorch_version set to one of NVIDIA's patched builds, 1.2 or
      later. If it is an extension's, lower its threads per block from 1024 to 512 and compile it again.
    by_hand: >-
      If the kernel is an extension's, lower its threads per block from 1024 to 512 and compile it again. If it is
      torch's, change to NVIDIA's patched build.
    installs_torch: true
    notes: *no_torchvision

  - id: device-side-assert-after-upgrade
    core:
      handling: [detected, explained]
      how: "`verify` finds leftover copies of torch and runs the GPU in a clean process. It cannot see your data."
    patterns:
      sure: [device-side assert triggered]
    cause: >-
      A GPU kernel rejected its input, nearly always a label or an index that is out of range. The error surfaces at a
      later call. Leftovers of an older torch were once suspected on a Nano, but never shown to be the cause.
    fix: >-
      Run the program on the CPU, or with CUDA_LAUNCH_BLOCKING=1, to find the real line. If verify.yml passes and finds
      just one torch, look at your data.
    by_hand: >-
      Run the program on the CPU, or with CUDA_LAUNCH_BLOCKING=1, to find the real line. If `jetson-doctor` passes and
      finds just one torch, look at your labels and indices.

torchvision, numpy and other packages:
  - id: torchvision-ops-not-loaded
    core:
      handling: [prevented, detected, explained]
      how: torch and torchvision are installed and pinned as a pair. `verify` runs NMS on both devices.
    patterns:
      sure:
        - "Couldn't load custom C++ ops"
        - "torchvision/_C.so: undefined symbol"
        - PyTorch and torchvision were compiled with different CUDA
        - text: ["No module named 'torch._custom_ops'", "module 'torch.library' has no attribute"]
          beside: [torchvision/_meta_registrations]
      likely:
        - "No such operator torchvision::"
        - "operator torchvision::<word> does not exist"
        - "partially initialized module 'torchvision' has no attribute 'extension'"
        - torchvision <word> requires torch<word> but you have torch
      possible: ["Failed to load image Python extension: ... undefined symbol"]
    cause: >-
      torchvision's compiled operators are missing or were built for another torch. Typically it is PyPI's torchvision
      beside NVIDIA's torch: version numbers that match are not enough.
    fix: >-
      Run site.yml with jetson_pytorch_version set, which installs the two as a pair. For a working torch of your own,
      leave it unset and name the environment in jetson_pytorch_venv: the matching torchvision is then compiled.
    by_hand: Install torch and torchvision as a pair that was built together.
    installs_torch: true
    notes: *no_torchvision

  - id: torchvision-built-without-cuda
    patterns:
      sure: ["Could not run 'torchvision::<word>' with arguments from the 'CUDA' backend"]
    cause: This torchvision has operators for the CPU only. It is a CPU wheel, or no GPU was visible while it was compiled.
    fix: >-
      Run site.yml for CUDA builds of both. To compile your own, set FORCE_CUDA=1 and
      TORCH_CUDA_ARCH_LIST=<compute capability>.
    by_hand: >-
      Install CUDA builds of both. To compile your own torchvision instead, set FORCE_CUDA=1 and
      TORCH_CUDA_ARCH_LIST=<compute capability> first.
    installs_torch: true
    notes: *no_torchvision

  - id: package-built-without-cuda
    fallback: true
    patterns:
      likely:
        - "{not compiled|not built} with {CUDA|GPU} support"
        - "{compiled|built} without {GPU|CUDA} support"
        - a CUDA-enabled jaxlib is not installed
        - CUDA Setup failed despite
        - "{nms|roi_align_forward}_impl: implementation for device cuda:<n> not found"
        - Not compiled with GPU offload support
    ignoring: [The library is compiled without CUDA support]
    cause: >-
      This package was built for the CPU alone, as most of PyPI's are for aarch64, or CUDA was not found while it was
      compiled. It does not get the GPU from torch.
    fix: >-
      Install a build that was made for this JetPack; for JetPack 6, pypi.jetson-ai-lab.io has many. Or compile it on
      the board with its CUDA option on, after `export CUDA_HOME=/usr/local/cuda PATH=/usr/local/cuda/bin:$PATH`.

  - id: torchvision-image-extension
    patterns:
      likely: [Failed to load image Python extension, "No such operator image::", "torchvision not compiled with {libjpeg|libpng} support"]
    cause: >-
      torchvision's image decoder did not load. If the warning names an undefined symbol, torchvision was built for
      another torch, whatever it says about libjpeg, and NMS is probably broken too. Otherwise libjpeg or libpng is
      missing, or was when it was compiled.
    fix: >-
      Install the library if the warning names one. Otherwise run site.yml with jetson_pytorch_version set for a
      matching pair, or compile torchvision against this torch with libjpeg-dev and libpng-dev installed.
    by_hand: >-
      If you do not use torchvision.io and `jetson-doctor` passes its NMS checks, you can ignore the warning. If it
      names a missing library, install that with apt. Otherwise install a matching pair.
    installs_torch: true

  - id: torchaudio-abi-mismatch
    patterns:
      sure:
        - "torchaudio.{so|abi3.so}: undefined symbol"
        - PyTorch and TorchAudio were compiled with different CUDA
        - "Could not load this library: <word>/torchaudio/lib/"
    cause: >-
      torchaudio was built for another torch. PyPI's does not fit NVIDIA's torch even when the version numbers match,
      because their C++ settings differ.
    fix: List torchaudio by its name among your requirements, and run site.yml, which installs the one for this torch.
    by_hand: >-
      Take torchaudio from the publisher of your torch, or compile its matching tag in the environment with
      `<python> -m pip install --no-build-isolation --no-deps .`

  - id: extension-built-for-other-torch
    patterns:
      likely: ["undefined symbol: {_ZN|_ZNK|_ZTIN|_ZTVN}{2at|3c10|5torch|6caffe2}"]
    unless: [Failed to load image Python extension, "torchaudio.{so|abi3.so}: undefined symbol", "torchvision/_C.so: undefined symbol"]
    cause: The library in the message was compiled against another torch than the one that is loaded.
    fix: >-
      Compile its package again in this environment, with `python -m pip install --no-build-isolation --no-deps
      --no-cache-dir --force-reinstall` and its source. That is needed after every change of torch, and
      site.yml does it for those in jetson_pytorch_extensions.
    by_hand: >-
      Compile its package again, and after every change of torch: `<python> -m pip install --no-build-isolation
      --no-deps --no-cache-dir --force-reinstall SOURCE`, where SOURCE is its source folder.

  - id: extension-no-kernel-image
    core:
      handling: [detected, explained]
      how: "`verify` reads the GPU code in each package's libraries. Shells get the board's `TORCH_CUDA_ARCH_LIST`."
    patterns:
      sure: [no kernel image is available for execution on the device at src/, Error named symbol not found at line]
      possible: [no kernel image is available for execution on the device]
    clues: [MinkowskiEngine, flash_attn, flash-attention, bitsandbytes, xformers, mmcv, detectron2, spconv, pytorch3d, torch_scatter, torch_extensions, torchvision/ops]
    likelier_on: {soc: [tegra210, tegra186, tegra194]}
    cause: >-
      A compiled extension has no code for this GPU: it was built for other GPUs, or for Arm servers. If plain torch
      computes on the GPU, neither torch nor the board's age is at fault.
    fix: >-
      Compile that package on the board, with TORCH_CUDA_ARCH_LIST=<compute capability> and pip's
      `--no-build-isolation`. A project with a Makefile of its own may need the architecture set there. verify.yml
      shows the GPU code of the packages in jetson_verify_packages, and site.yml compiles those in
      jetson_pytorch_extensions.
    by_hand: >-
      `jetson-doctor --packages NAME` shows which GPUs a package has code for. In that package's source folder, run
      `TORCH_CUDA_ARCH_LIST=<compute capability> <python> -m pip install --no-build-isolation --no-deps
      --force-reinstall .` A project with a Makefile of its own may need the architecture set there.

  - id: numpy-2-abi
    patterns:
      sure: [A module that was compiled using NumPy 1.x cannot be run in, _ARRAY_API not found]
      likely:
        - Numpy is not available
        - numpy.core.multiarray failed to import
        - numpy.dtype size changed, may indicate binary incompatibility
        - module compiled against {API|ABI} version 0x
        - "numpy.ndarray size changed, may indicate binary incompatibility"
        - numpy.core.umath failed to import
        - Failed to initialize NumPy
    cause: >-
      numpy is not of the series that torch, cv2 or another compiled package was built for, or is absent. Usually an
      install brought numpy 2 to a package built for numpy 1. torch then imports, but cannot convert arrays.
    fix: >-
      In that environment, run `python -m pip install "numpy<2"`. site.yml pins numpy where its torch or JetPack's cv2
      needs that. If the message asks for a newer API version than numpy has, upgrade numpy instead.
    by_hand: >-
      Run `<python> -m pip install "numpy<2"`. If the message asks for a newer API version than numpy has, upgrade
      numpy instead.
    notes:
      - when: {python: <3.9}
        text: There is no numpy 2 for this board's own Python, so there numpy is too old or absent.

  - id: numpy-illegal-instruction
    patterns:
      likely: &illegal_instruction
        - Illegal instruction (core dumped)
        - ^Illegal instruction$
        - "Fatal Python error: Illegal instruction"
        - status=4/ILL
        - killed by SIGILL
        - illegal hardware instruction
    only_on: {l4t: <33}
    cause: >-
      On JetPack 4, the OpenBLAS inside numpy 1.19.5 reads a CPU register that the kernel does not allow. Whatever
      imports numpy, torch included, dies without a traceback.
    fix: >-
      Run `<python> -m pip install numpy==1.19.4`, which cures services too. Setting OPENBLAS_CORETYPE=CORTEXA57 before
      Python starts also works.

  - id: package-crashes-at-import
    patterns:
      likely:
        - it was killed by {SIGSEGV|SIGABRT|SIGBUS|SIGFPE|SIGTRAP}
        - import {torch|cv2|numpy|tensorrt}<word> Segmentation fault
      possible: *illegal_instruction
    cause: >-
      Native code crashed the process. At import, that usually means a package that was built for another CPU, JetPack,
      torch or numpy, or one whose files are damaged.
    fix: >-
      Run `python -X faulthandler -c "import NAME"` to see which module crashes. Install a build of it for this board
      and this torch. For torch or torchvision, run site.yml with jetson_pytorch_version set.
    by_hand: >-
      Run `<python> -X faulthandler -c "import NAME"` to see which module crashes, and install a build of it for this
      board and this torch. If it is torch or torchvision, `jetson-doctor` checks that the two fit the board.

  - id: program-crashes-in-native-code
    fallback: true
    patterns:
      possible:
        - Segmentation fault
        - "^{segfault|Aborted (core dumped)}"
        - status=11/SEGV
        - "process has died [pid <n>, exit code -11'"
        - "{exited with|exit} code 139'"
        - died with <Signals.SIGSEGV
        - double free or corruption
        - "free(): invalid pointer"
    ignoring: ["{no|without a|without any} segmentation fault"]
    cause: >-
      Native code crashed, and the message does not say where. On a Jetson it is often a package that was built for
      another JetPack, torch or numpy, a TensorRT engine from another machine, or memory that ran out.
    fix: >-
      Run `<python> -X faulthandler PROGRAM.py`, which prints the line of the crash. Then check torch and the package
      on that line with `jetson-doctor --packages NAME`, and install a build of it for this board.

  - id: package-hangs-at-import
    patterns:
      likely: [it did not finish in <n> seconds]
    cause: >-
      It did not return in time. A package that hangs at import is usually waiting for the network, a camera, a
      display or a lock. A board that is swapping to an SD card can also just be that slow.
    fix: >-
      Run `timeout -s ABRT 60 <python> -X faulthandler -c "import NAME"` to see where it waits, and supply that or remove
      the package. If `free -m` shows no memory left, stop other programs and try again.

  - id: package-not-installed
    cause: The package is not installed for the Python that was checked.
    fix: >-
      Add it to jetson_pytorch_packages and run site.yml. jetson_verify_packages takes the name that is imported,
      which can differ from the one that pip installs.
    by_hand: >-
      Run `<python> -m pip install NAME`. The name that pip installs can differ from the one that is imported, which
      is the one that `jetson-doctor --packages` takes.

  - id: name-removed-from-dependency
    patterns:
      sure:
        - was a deprecated alias for the builtin
        - was removed in the NumPy <n> release
        - "Descriptors {cannot|cannot not} be created directly"
      likely:
        - "module 'numpy' has no attribute '{bool|bool8|int|int0|float|complex|object|str|long|unicode}'"
        - "module 'numpy' has no attribute '{string|typeDict|asscalar|alen|product|NaN|Inf|trapz|in1d|warnings|MachAr}'"
        - "{module 'PIL.Image' has no attribute|from PIL.Image import} '{ANTIALIAS|LINEAR|CUBIC}'"
        - "'{FreeTypeFont|ImageFont|ImageDraw}' object has no attribute '{getsize|textsize|getoffset}"
        - "module 'collections' has no attribute '{Mapping|Mutable|Iterable|Iterator|Callable|Sequence|Set|Hashable|Sized|Container}"
        - "cannot import name '<word>' from 'collections' (/usr/lib/python3"
        - "No module named '{imp|torch._six|torchvision.transforms.functional_tensor|torchvision.models.utils|numpy.distutils|numpy.lib.function_base|distutils.msvccompiler}'"
        - "module '{pkgutil|inspect|distutils|time|configparser}' has no attribute '{ImpImporter|getargspec|formatargspec|version|clock|SafeConfigParser}'"
        - "cannot import name '{cached_download|HfFolder|container_abcs|model_urls|soft_unicode|url_quote|ComplexWarning}' from"
        - "cannot import name '{imread|imresize|imsave|simps|cumtrapz|triu|packaging}' from"
        - "'{MessageFactory|SymbolDatabase}' object has no attribute 'GetPrototype'"
        - "module 'onnx{|.helper}' has no attribute '{mapping|float32_to_bfloat16}'"
        - "module 'cv2.dnn' has no attribute 'DictValue'"
        - "module 'torchaudio' has no attribute '{set_audio_backend|list_audio_backends|AudioMetaData}'"
        - "load() missing 1 required positional argument: 'Loader'"
      possible:
        - text:
            - "module '{numpy|scipy|PIL|setuptools|google.protobuf|onnx|matplotlib}<word> has no attribute"
            - "cannot import name '<word>' from '{numpy|scipy|PIL|setuptools|google.protobuf|sklearn|transformers|huggingface_hub|diffusers|accelerate|timm}"
          beside: *in_a_library
    ignoring:
      - "{site|dist}-packages/{numpy|scipy|PIL|setuptools|google|onnx|matplotlib|sklearn|transformers|huggingface_hub|diffusers|accelerate|timm}'"
    cause: >-
      Old code uses a name that a newer release of its dependency no longer has. JetPack's own packages stay as old as
      JetPack, while pip takes the newest of the rest. JetPack 5's TensorRT, for one, uses an alias that numpy 1.24
      removed.
    fix: >-
      Upgrade the package that uses the name, if it can be upgraded. Otherwise hold back the one that lost it, as in
      `<python> -m pip install "numpy<1.24"` for np.bool, np.int and np.float. Other usual limits are "numpy<2",
      "pillow<10" and "protobuf<3.21". A name that Python itself has dropped needs a newer release of the code.

  - id: dependency-too-old
    patterns:
      likely:
        - "module '{PIL.Image|numpy}' has no attribute '{Resampling|Transpose|dtypes|exceptions|typing}'"
        - "No module named 'numpy.{_core|typing|exceptions}"
        - "cannot import name '<word>' from 'typing_extensions'"
        - "cannot import name '{builder|runtime_version}' from 'google.protobuf"
        - "canonicalize_version() got an unexpected keyword argument 'strip_trailing_zero'"
        - "Matplotlib requires numpy>="
        - "is required for a normal functioning of this module, but found"
    cause: >-
      A package needs a newer release of one that it depends on. Often the old one came with Ubuntu or JetPack. A file
      that was saved under numpy 2 asks for numpy._core in the same way.
    fix: >-
      Upgrade only the package that lacks the name, with `<python> -m pip install --upgrade NAME`; for
      strip_trailing_zero that is packaging. For numpy, use `<python> -m pip install --upgrade "numpy<2"`, since most
      Jetson builds need numpy 1. If there is no newer one for this Python, install an older release of the package
      that asks for it.

  - id: checkpoint-refused-by-weights-only
    patterns:
      sure:
        - Weights only load failed
    cause: >-
      From 2.6, torch.load refuses a file that holds more than weights, since such a file can run code. Older programs
      count on the earlier default.
    fix: >-
      Upgrade the package that loads the file. In your own code, pass `weights_only=False`, but only for a file that
      you trust.

  - id: tensorrt-invisible-in-venv
    patterns:
      sure:
        - "No module named 'tensorrt'"
        - TensorRT does not currently build wheels for Tegra systems
        - "No module named 'tensorrt.tensorrt'"
        - "No module named 'tensorrt_{bindings|libs}'"
        - "{No matching distribution found for|satisfies the requirement} {tensorrt|nvidia-tensorrt|tensorrt-cu<n>}'"
        - "{No matching distribution found for|satisfies the requirement} {tensorrt-cu<n>-libs|tensorrt-cu<n>-bindings|tensorrt-libs|tensorrt-bindings}'"
        - "No module named tensorrt$"
    cause: >-
      JetPack installs TensorRT's bindings through apt, for the system's Python alone. An isolated virtual
      environment, conda or another Python version does not see them.
    fix: >-
      List tensorrt among your requirements and run site.yml, which installs JetPack's bindings if they are missing.
      An environment of your own must be made from /usr/bin/python3 with `--system-site-packages`.
    by_hand: >-
      If `/usr/bin/python3 -c "import tensorrt"` fails too, run `sudo apt-get install python3-libnvinfer`. For a
      virtual environment that was made from that Python, set `include-system-site-packages = true` in its pyvenv.cfg.
      For any other, make a new one with `/usr/bin/python3 -m venv --system-site-packages FOLDER`.
    notes:
      - when: {has_apt: [python3-libnvinfer]}
        text: That package is installed here already, so only the environment hides it.

  - id: tensorrt-engine-from-elsewhere
    patterns:
      sure:
        - "The engine plan file is {not compatible with this version|generated on an incompatible device}"
        - "Serialization assertion <word>{Version|magicTag}<word> failed"
        - "{Version|Magic} tag does not match"
        - Platform specific tag mismatch
        - Using an engine plan file across different models of devices
      likely:
        - Engine deserialization failed
        - "Serialization Error in {verifyHeader|deserialize}"
        - Deserialize the cuda engine failed
        - "{failed to deserialize|Failed to deserialize the} {|CUDA|TensorRT} engine"
        - "Error Code <n>: Serialization"
        - Deserialize engine failed
        - model exported with a different version than
        - "Loaded engine size: <n> MiB Segmentation fault"
      possible:
        - "'NoneType' object has no attribute 'create_execution_context'"
    cause: >-
      The engine file was made by another TensorRT or for another GPU, or is not a whole engine. An engine fits one
      TensorRT release and one kind of GPU. One that Ultralytics exported starts with a header that only Ultralytics
      reads.
    fix: >-
      Move the engine file away, and build it again from the model, on this board and with the TensorRT that will run
      it: for an ONNX model, `/usr/src/tensorrt/bin/trtexec --onnx=MODEL.onnx --saveEngine=MODEL.engine`. Do so again
      after a change of JetPack or of the container image.

  - id: tensorrt-api-of-another-release
    patterns:
      likely:
        - "'tensorrt<word>.{ICudaEngine|IExecutionContext|Builder|IBuilderConfig|INetworkDefinition|Runtime|Layer}' object has no attribute"
        - "{class|struct} nvinfer1::<word> has no member"
        - "is not a member of 'nvinfer1"
        - "in namespace 'nvinfer1' does not name a type"
        - "module 'tensorrt' has no attribute '{MemoryPoolType|TensorIOMode|ResizeMode|InterpolationMode|UffParser|CaffeParser|int64|bfloat16}"
        - "Nv{CaffeParser|UffParser|Utils}.h: No such file"
        - "cannot find -lnv{caffe_parser|parsers}"
    cause: >-
      The code was written for another TensorRT release than this JetPack's. TensorRT 8 dropped the builder's old
      settings, 8.5 added calls that take tensor names, and 10 dropped those that take binding numbers.
    fix: >-
      See which release you have with `dpkg-query -W "libnvinfer*"`, and use the version or branch of the project that
      supports it. TensorRT belongs to JetPack, so change the code and not TensorRT.

  - id: tensorrt-cannot-convert-model
    patterns:
      likely:
        - "'Tensor' object has no attribute '_trt'"
        - Encountered known unsupported method
        - No importer registered for op
        - getPluginCreator could not find plugin
        - "Plugin not found, are the plugin name, version, and namespace correct"
        - "Failed to parse {the|} ONNX {file|model}"
        - UNSUPPORTED_NODE
        - Could not implicitly convert NumPy data type
      possible:
        - Could not find any implementation for node
    cause: >-
      The model has an operation that this TensorRT, or torch2trt, cannot convert. A JetPack's TensorRT is often older
      than the tools that exported the model. "Could not find any implementation" can also mean too little memory for
      the build.
    fix: >-
      Find the first operation that the log names. Export the model again with a lower opset and fixed shapes, replace
      that operation, or load the plugin that supplies it. For memory, stop other programs and allow a larger
      workspace.

  - id: tensorrt-does-not-know-module
    patterns:
      possible:
        - Unknown embedded device detected
    cause: >-
      This TensorRT is older than the module, and has to guess how much memory it may use. Where the line is only a
      warning, the build goes on.
    fix: >-
      If the engine is built, ignore it. If not, back the board up and flash a later JetPack that supports this
      module.

  - id: onnxruntime-gpu-wrong-build
    patterns:
      sure:
        - text: &onnxruntime_without_gpu
            - "Failed to create {CUDA|Tensorrt}ExecutionProvider"
            - "Specified provider '{CUDA|Tensorrt}ExecutionProvider' is not in available provider names"
            - "Failed to load library <word>libonnxruntime_providers_{cuda|tensorrt}.so"
            - Failed to start ONNX Runtime with CUDA
            - "CUDAExecutionProvider {is not|not} available"
      likely:
        - "module 'onnxruntime' has no attribute '{__version__|InferenceSession|SessionOptions|get_available_providers}'"
        - "get_available_providers() ['{AzureExecutionProvider|}', 'CPUExecutionProvider']"
    only_on: {has_pip: ["onnxruntime*"]}
    cause: This onnxruntime is a CPU build, or is for another cuDNN or CUDA. It only warns, and then runs on the CPU.
    fix: >-
      List onnxruntime-gpu by its name among your requirements, and run site.yml. That installs the build for this
      JetPack, and removes the CPU one.
    by_hand: >-
      Run `<python> -m pip uninstall onnxruntime onnxruntime-gpu`, since the two share a folder. Then install the
      onnxruntime-gpu wheel that was made for this JetPack and Python, from the Jetson Zoo or, on JetPack 6, from
      pypi.jetson-ai-lab.io: `<python> -m pip install ADDRESS`.

  - id: gpu-package-wrong-build
    cause: This build has no GPU code at all. For most such packages, the one on pip's index is not for a Jetson.
    fix: List the package by its name among your requirements and run site.yml, which installs the build for this board.
    by_hand: >-
      Uninstall it with `<python> -m pip uninstall NAME`. Then install a wheel that was made for this JetPack and this
      torch, or compile its source with `<python> -m pip install --no-build-isolation --no-deps SOURCE`.

  - id: two-packages-own-one-folder
    cause: >-
      Two packages install the same folder, so the later has written over the earlier. pip lists both and sees nothing
      wrong, and removing one takes the other's files along.
    fix: List just the one that you want among your requirements, and run site.yml.
    by_hand: Uninstall both with `<python> -m pip uninstall NAME NAME`, and then install just the one that you want.

  - id: error-from-another-python
    fallback: true
    patterns:
      likely:
        - text: *onnxruntime_without_gpu
          only_on: {lacks_pip: ["onnxruntime*"]}
    cause: >-
      The package that printed this cannot use the GPU, and it is in none of the Pythons that were looked at. So it is
      in a container, in another environment or inside a program.
    fix: Run `jetson-doctor explain --python PATH` with the Python that printed it, inside its container if it has one.

  - id: onnxruntime-cpu-cores-offline
    patterns:
      sure:
        - pthread_setaffinity_np failed
    cause: >-
      onnxruntime tried to bind a thread to a CPU core that it may not use. A Jetson's lower power modes switch cores
      off.
    fix: >-
      Set `intra_op_num_threads` in the session's options to the number that `nproc` prints, or choose a power mode
      with all cores.

  - id: onnx-model-too-new
    patterns:
      sure:
        - Unsupported model IR version
        - "ONNX Runtime only *guarantees* support for models stamped with"
        - Your model ir_version <n> is higher than the checker
    cause: >-
      The model was exported by a newer onnx than this onnxruntime or onnx knows. The build for a JetPack is often
      some years old.
    fix: >-
      Export the model again with a lower opset and an older onnx package, from about the date of the board's
      onnxruntime.

  - id: pip-opencv-shadows-jetpack
    patterns:
      likely:
        - text: &no_gstreamer ["GStreamer: NO'", "{built|compiled} without GStreamer"]
      possible:
        - "Could not load the Qt platform plugin \"xcb\" in ... cv2/qt/plugins"
        - "The function is not implemented. Rebuild the library with Windows, GTK"
        - "partially initialized module 'cv2' has no attribute"
        - text: &camera_does_not_open
            - "{Unable to|Could not|Cannot|Failed to} open {|the} camera"
            - "Could not {initialize|read image from} camera"
          beside: [nvarguscamerasrc, CAP_GSTREAMER, gstreamer_pipeline, CSICamera]
    only_on: {has_pip: ["opencv-*python*"]}
    likelier_on: {has_pip: ["opencv-*python*"]}
    cause: >-
      An OpenCV from PyPI, which packages such as ultralytics bring along, hides JetPack's. It has no GStreamer, so CSI
      cameras no longer open.
    fix: >-
      Uninstall opencv-python and its headless and contrib variants with pip. The environment that site.yml makes
      imports JetPack's cv2 unless jetson_pytorch_packages names another.
    by_hand: >-
      Run `<python> -m pip uninstall opencv-python opencv-python-headless opencv-contrib-python
      opencv-contrib-python-headless`. `<python> -c "import cv2; print(cv2.__file__)"` should then print a path under
      /usr/lib. A virtual environment also needs `include-system-site-packages = true` in its pyvenv.cfg.

  - id: opencv-without-cuda
    patterns:
      sure:
        - The library is compiled without CUDA support
        - "(-216:No CUDA support)"
        - DNN module was not built with CUDA backend
      likely:
        - "module 'cv2{|.cv2}' has no attribute 'cuda"
        - "module 'cv2{|.cv2}.cuda' has no attribute"
        - "getCudaEnabledDeviceCount() {|returns|returned|is} 0'"
        - "opencv2/cuda<word>.hpp: No such file"
        - "preferableBackend != DNN_BACKEND_CUDA"
    ignoring: ["getCudaEnabledDeviceCount() > 0: <word>print"]
    cause: >-
      This OpenCV was built without CUDA. JetPack's has none, and neither has any on PyPI. torch's use of the GPU does
      not depend on it.
    fix: >-
      Do that step on the CPU or in torch. For cv2.cuda, compile OpenCV with opencv_contrib and `-D WITH_CUDA=ON -D
      CUDA_ARCH_BIN=<compute capability>`, into a folder of its own so that JetPack's stays whole, or use a container
      that has such a build.
    notes:
      - when: {has_pip: ["opencv-*python*"]}
        text: >-
          An OpenCV from pip is installed too, and would hide that build: uninstall it.

  - id: opencv-not-visible
    patterns:
      likely:
        - "No module named 'cv2'"
        - "recursion is detected during loading of \"cv2\" binary extensions"
        - "OpenCV loader: missing configuration file"
      possible:
        - text: *no_gstreamer
    cause: >-
      This Python does not get JetPack's OpenCV, which has GStreamer for CSI cameras. apt installs that for the
      system's Python alone, so an isolated virtual environment, conda or another Python version does not see it.
    fix: >-
      Use the environment that site.yml makes, which sees JetPack's packages. If /usr/bin/python3 cannot import cv2
      either, install JetPack's libopencv-python with apt.
    by_hand: >-
      If `/usr/bin/python3 -c "import cv2"` fails too, run `sudo apt-get install libopencv-python`. For a virtual
      environment that was made from that Python, set `include-system-site-packages = true` in its pyvenv.cfg. If you
      need no GStreamer, `<python> -m pip install opencv-python "numpy<2"` does too.
    notes:
      - when: {has_apt: [libopencv-python, python3-opencv]}
        text: The system's Python has an OpenCV already, so leave apt out.

  - id: csi-camera-does-not-start
    patterns:
      sure:
        - "gstnvarguscamerasrc.cpp, <word> {No cameras available|Failed to create CaptureSession|Failed to create CameraProvider|Invalid camera device}"
        - Connecting to nvargus-daemon failed
      likely:
        - Failed to create CaptureSession
        - "no element \"nvarguscamerasrc\""
        - "(Argus) Error {Timeout|EndOfFile|FileOperationFailed}"
        - error during i2c read probe
      possible:
        - text: *camera_does_not_open
          beside: [nvarguscamerasrc, CSICamera]
    cause: >-
      The camera service finds no CSI camera, or cannot have it. The ribbon may be loose or reversed, the sensor may
      lack its driver, or another program may hold the camera. A container also needs the service's socket.
    fix: >-
      Close other programs that use the camera, and run `sudo systemctl restart nvargus-daemon`. If `ls /dev/video*`
      shows nothing, switch the board off and check the ribbon, then follow the camera maker's steps for its driver.
      Start a container with `--runtime nvidia -v /tmp/argus_socket:/tmp/argus_socket`.

  - id: ros-modules-not-visible
    patterns:
      sure:
        - "No module named '{rclpy|rospy|roslib|rospkg|rosbag|cv_bridge|catkin_pkg|ament_|rosidl_|ros2cli|launch_ros|tf2_|message_filters|rcl_interfaces|builtin_interfaces}"
        - No package metadata was found for ros2cli
        - "dynamic module does not define module export function (PyInit_{cv_bridge_boost|_tf2})"
      likely:
        - "No module named '<word>_{msgs|srvs}{|.msg|.srv}'"
        - "lib{rcl|rmw|rosidl}<word>.so: cannot open shared object file"
        - "{ros2|roscore|roslaunch|rosrun}: command not found"
    cause: >-
      This Python does not see ROS. Its modules come with ROS's setup file and not with pip, and they work only with
      the Python version that ROS was built for. Melodic's are for Python 2. Services and sudo do not read your
      shell's setup.
    fix: >-
      Run `source /opt/ros/DISTRO/setup.bash`, and your workspace's setup file, before Python starts; `ls /opt/ros`
      shows DISTRO. Use /usr/bin/python3, or a virtual environment made from it with `--system-site-packages`, and not
      conda. If one module is still missing, install its package, such as ros-DISTRO-cv-bridge, with apt.

  - id: jetson-inference-not-installed
    patterns:
      likely:
        - "No module named '{jetson|jetson_inference|jetson_utils|jetson.inference|jetson.utils}{|_python}'"
        - "jetson_{utils|inference}_python.so: cannot open shared object file"
        - "libjetson-{utils|inference}.so: cannot open shared object file"
        - "module 'jetson{.|_}{inference|utils}' has no attribute"
    ignoring: ["No module named 'Jetson.GPIO'"]
    cause: >-
      jetson-inference's Python modules are not installed for this Python. pip does not supply them. Its build makes
      them only for the Pythons whose headers and numpy it finds, and puts them among the system's packages.
    fix: >-
      Run `sudo apt-get install libpython3-dev python3-numpy`, and then `cmake .. && make && sudo make install && sudo
      ldconfig` in its build folder. Use /usr/bin/python3, or a virtual environment made from it with
      `--system-site-packages`.

  - id: jetson-inference-model-missing
    patterns:
      sure:
        - "if loading a built-in model, maybe it wasn't downloaded before"
      likely:
        - {text: "error: model file '<word>' was not found", beside: ["[TRT]"]}
    cause: >-
      jetson-inference does not find the model's file. The path is wrong, or the built-in model was never downloaded.
    fix: >-
      Check the path in the message with `ls -l`. For a built-in model, run tools/download-models.sh in
      jetson-inference's folder while the board has a network.

  - id: torch-compile-triton-broken
    patterns:
      sure: ["Value '{sm_110a|sm_110}' is not defined for option 'gpu-name'"]
      likely:
        - Cannot find a working triton installation
        - "No module named 'triton'"
        - "{No matching distribution found for|satisfies the requirement} triton'"
        - Cannot find ptxas
        - "cannot import name '<word>' from 'triton"
    cause: >-
      torch.compile needs a Triton that works. Triton's own assembler can be too old for Thor, and on Orin Triton or
      its assembler is often absent. Code that does not use torch.compile is not affected.
    fix: >-
      Do without torch.compile, or use a Triton that knows the GPU. Or give it the toolkit's assembler: put
      /usr/local/cuda/bin/ptxas in place of the one in the message, or in TRITON_PTXAS_PATH on Orin.
      jetson_cuda_version installs a toolkit.
    by_hand: >-
      Do without torch.compile: `export TORCHDYNAMO_DISABLE=1` turns it off in torch 2. Or give Triton the toolkit's
      assembler with `export TRITON_PTXAS_PATH=/usr/local/cuda/bin/ptxas`, and on Thor the same for
      TRITON_PTXAS_BLACKWELL_PATH. If that file is missing, run `sudo apt-get install <toolkit package>`.

Shared libraries:
  - id: cudnn-8-wheel-on-cudnn-9
    patterns:
      likely: ["libcudnn.so.8: cannot open shared object file", "version `libcudnn.so.8' not found"]
    only_on: {l4t: ">=36.4"}
    cause: >-
      This wheel needs cuDNN 8, as those for JetPack 6.0 do, but JetPack has cuDNN 9 from 6.1 on. A link from one name
      to the other does not work.
    fix: Run site.yml, which installs a torch built for cuDNN 9. Remove any libcudnn.so.8 link that you made.
    by_hand: >-
      Remove any link named libcudnn.so.8 that you made. If the traceback is not torch's, get that package's build for
      JetPack 6.1 or later. If it is, install a torch built for cuDNN 9.
    installs_torch: true

  - id: wheel-for-other-cuda-release
    patterns:
      likely:
        - {text: "lib{cudart|cufft|cublas|curand|cusparse|cusolver}.so.10.0: cannot open shared object file", only_on: {lacks_cuda: ==10.0}}
        - {text: "libcudart.so.10.2: cannot open shared object file", only_on: {lacks_cuda: ==10.2}}
        - {text: "lib{cudart|cublas|cublasLt}.so.{11|11.0}: cannot open shared object file", only_on: {lacks_cuda: ==11.*}}
        - {text: "lib{cudart|cublas|cublasLt}.so.12: cannot open shared object file", only_on: {lacks_cuda: ==12.*}}
        - {text: "lib{cudart|cublas|cublasLt}.so.13: cannot open shared object file", only_on: {lacks_cuda: ==13.*}}
        - {text: "libcudnn.so.7: cannot open shared object file", only_on: {cudnn: "!=7.*"}}
        - {text: "libcudnn.so.9: cannot open shared object file", only_on: {cudnn: "!=9.*", l4t: <36.4}}
        - text: "lib{nvrtc|cupti|cusparse|nvJitLink|nppc|nppig|nppicc|nppial}.so.12: cannot open shared object file"
          only_on: {lacks_cuda: ==12.*}
        - text: "lib{nvrtc|cupti|nvJitLink|nppc|nppig|nppicc|nppial}.so.13: cannot open shared object file"
          only_on: {lacks_cuda: ==13.*}
        - text: "lib{cublas|cublasLt|cusparse|nppc|nppig|nppicc|nppial}.so.10: cannot open shared object file"
          only_on: {lacks_cuda: ==10.*}
        - text: "libcufft.so.10: cannot open shared object file"
          only_on: {lacks_cuda: <12}
        - text: "lib{nvrtc|cupti}.so.10.2: cannot open shared object file"
          only_on: {lacks_cuda: ==10.2}
        - "lib{cublas|cublasLt}.so.<n> not found in the system path"
        - "version `libcudart.so.<n>' not found"
      possible:
        - {text: "libcudnn.so.8: cannot open shared object file", only_on: {cudnn: "!=8.*", l4t: <32.4}}
    cause: >-
      The wheel was built for another JetPack, and needs a CUDA or cuDNN that this one does not have. Nothing in a
      wheel's name says which, so pip installs it anyway.
    fix: >-
      Run site.yml with jetson_pytorch_version set to the torch that plan.yml shows for this board. Do the same after
      an upgrade of L4T.
    by_hand: >-
      If the traceback is not torch's, get that package's build for this JetPack. If it is, install the torch for this
      board, and do so again after each change of JetPack.
    installs_torch: true
    notes: *no_torchvision

  - id: tensorrt-library-missing
    patterns:
      likely:
        - "lib{nvinfer|nvinfer_plugin|nvonnxparser|nvparsers|nvcaffe_parser}.so<n>: cannot open shared object file"
        - "fatal error: NvInfer.h"
    cause: >-
      TensorRT is not installed, or the program was built for another JetPack's. The number after .so is the TensorRT
      release that it wants.
    fix: >-
      Compare that number with `dpkg-query -W "libnvinfer*"`. If they differ, get or compile the program for this
      JetPack; a link to the other number does not work. If none is installed, run `sudo apt-get install
      libnvinfer-dev python3-libnvinfer`.

  - id: jetpack-components-not-installed
    patterns:
      likely:
        - "lib{curand.so.10|nvToolsExt.so.1}: cannot open shared object file"
        - {text: "libcudnn.so.8: cannot open shared object file", only_on: {l4t: ">=32.4,<36.4"}}
        - {text: "libcudnn.so.9: cannot open shared object file", only_on: {l4t: ">=36.4"}}
        - text: "nvidia-{jetpack|cuda|cudnn|tensorrt|container|opencv}<word> : Depends:"
          beside: &unmet [unmet dependencies, "but it is not {going to be installed|installable}", is to be installed]
      possible:
        - "lib{cudart|cublas|cufft|curand|cublasLt|cusparse|cusolver|cupti|cufile|cudla|nvrtc|nvJitLink|nvjpeg}.so<n>: cannot open shared object file"
        - "lib{npp|cudnn_ops|cudnn_cnn|cudnn_adv|cudnn_graph|cudnn_engines|cudnn_heuristic}<word>.so<n>: cannot open shared object file"
        - Unable to correct problems, you have held broken packages
    clues: [nvidia-jetpack]
    likelier_on: {lacks_cuda: ">=0"}
    cause: >-
      CUDA, cuDNN or a part of them is not installed, as on minimal and vendor images. If apt cannot install them,
      NVIDIA's source is probably disabled, or is for another L4T or Ubuntu release.
    fix: >-
      Check that /etc/apt/sources.list.d/nvidia-l4t-apt-source.list is enabled and names this L4T release. Then run
      site.yml, which installs only the parts that torch needs and leaves the boot packages alone.
    by_hand: >-
      Run `sudo apt-get update && sudo apt-get install --no-upgrade --no-remove <toolkit package> <cudnn package>`. If
      apt cannot, see that the lines in /etc/apt/sources.list.d/nvidia-l4t-apt-source.list have no # in front, and
      name the release that `dpkg-query -W nvidia-l4t-core` shows, as r36.4 does for 36.4.3.

  - id: libcusparselt-missing
    patterns:
      sure: ["libcusparseLt.so.<n>: cannot open shared object file"]
    cause: This torch needs cuSPARSELt, which it does not declare and JetPack does not include.
    fix: >-
      Run site.yml with jetson_pytorch_version set; the map's wheels come with the library. For a wheel of your own,
      list NVIDIA's cuSPARSELt archive under libraries in its entry of jetson_pytorch_wheels.
    by_hand: >-
      To keep this torch, fetch NVIDIA's cuSPARSELt archive for Jetson and your CUDA, copy the files in its lib folder
      to /usr/local/lib, and run `sudo ldconfig`. Or install the board's usual torch, together with any library that
      it needs.
    installs_torch: true

  - id: libcudss-missing
    patterns:
      sure: ["libcudss.so.<n>: cannot open shared object file"]
    cause: >-
      This torch needs cuDSS, which it does not declare and JetPack does not include. A copy from PyPI lands where the
      loader does not look.
    fix: >-
      Run site.yml with jetson_pytorch_version set; the map's JetPack 6 wheels come with the library. For any other,
      list NVIDIA's cuDSS archive under libraries in an entry of jetson_pytorch_wheels. If you take it from PyPI, use
      `--no-deps`, or its dependencies will shadow JetPack's CUDA.
    by_hand: >-
      To keep this torch, fetch NVIDIA's cuDSS archive for Jetson and your CUDA, copy the files in its lib folder to
      /usr/local/lib, and run `sudo ldconfig`. Or change to the board's usual torch, which may be older.
    installs_torch: true

  - id: nvpl-missing
    patterns:
      sure: ["libnvpl_<word>: cannot open shared object file"]
    cause: This torch needs NVIDIA's NVPL BLAS and LAPACK, which it does not declare. It is likely to lack cuDSS as well.
    fix: Run site.yml for this board's default torch, which needs no NVPL from the system.
    by_hand: Change to the board's usual torch, which needs no NVPL from the system.
    installs_torch: true
    notes:
      - when: {l4t: ">=38"}
        text: >-
          To keep this build instead, install libnvpl-blas0 and libnvpl-lapack0 from NVIDIA's CUDA apt source, and a
          cuDSS for CUDA 13.

  - id: libmpi-missing
    patterns:
      sure: ["lib{mpi|mpi_cxx|open-rte|open-pal}.so.<n>: cannot open shared object file"]
    cause: >-
      This torch needs OpenMPI: .so.20 is that of Ubuntu 18.04, and .so.40 that of later releases. On a stock JetPack
      4, no package supplies .so.40, so a wheel that asks for it is for another image.
    fix: >-
      Install libopenmpi-dev with apt, or list it under apt in your entry of jetson_pytorch_wheels. If the library is
      still missing, change to a wheel for this Ubuntu release.
    by_hand: >-
      Run `sudo apt-get install libopenmpi-dev`. If the library is still missing, the wheel is for another JetPack:
      change to one for yours.

  - id: libopenblas-missing
    patterns:
      sure: ["libopenblas.so.<n>: cannot open shared object file"]
      likely: ["libtorch_cpu.so: undefined symbol: {s|d|c|z}{gesdd|gemm|getrf|gesv}"]
    cause: NVIDIA's torch uses the system's OpenBLAS, which is not installed.
    fix: Run site.yml, or install libopenblas-dev with apt.
    by_hand: Run `sudo apt-get install libopenblas-dev`.
    notes:
      - when: {l4t: ">=34,<36"}
        text: site.yml also sets OPENBLAS_CORETYPE=CORTEXA57, without which this OpenBLAS puts NaNs into results.
        by_hand: >-
          Also run `export OPENBLAS_CORETYPE=CORTEXA57`, and add that line to ~/.profile. Without it, this JetPack's
          OpenBLAS puts NaNs into results.

  - id: libomp-missing
    patterns:
      sure: ["libomp.so<n>: cannot open shared object file"]
    cause: This wheel needs LLVM's OpenMP. Only libomp-dev has the file under that bare name.
    fix: Install libomp-dev with apt, or list it under apt in your entry of jetson_pytorch_wheels.
    by_hand: Run `sudo apt-get install libomp-dev`.

  - id: tensorrt-dla-library-missing
    patterns:
      sure: ["libnvdla_compiler.so: cannot open shared object file"]
    only_on: {l4t: ">=36,<38", lacks_apt: [nvidia-l4t-dla-compiler]}
    cause: TensorRT needs the DLA compiler, which on JetPack 6 is in a package of its own that is not installed.
    fix: >-
      Install nvidia-l4t-dla-compiler at exactly the version that `dpkg-query -W nvidia-l4t-core` shows, and run
      `sudo ldconfig`. Without the version, apt takes one from a newer L4T. The collection installs no nvidia-l4t
      package.
    by_hand: >-
      On JetPack 6, run `sudo apt-get install --no-remove "nvidia-l4t-dla-compiler=$(dpkg-query -W -f='${Version}'
      nvidia-l4t-core)"` on the board itself, and then `sudo ldconfig`. Keep the version in that command: without it,
      apt takes one from a newer JetPack.

  - id: shared-library-missing
    fallback: true
    patterns:
      likely: [cannot open shared object file]
    cause: A shared library that the package needs is not installed, or is in a folder that the loader does not search.
    fix: >-
      Look for it with `sudo find / -name "NAME*"`. If it is there, list its folder in /etc/ld.so.conf.d and run
      `sudo ldconfig`. If not, install the package that has it, or reinstall the one that lost it. For a torch of your
      own, list it under apt or libraries in jetson_pytorch_wheels.
    by_hand: >-
      Look for it with `sudo find / -name "NAME*"`. If it is there, write its folder into a new file
      /etc/ld.so.conf.d/NAME.conf and run `sudo ldconfig`. If not, find its package with `apt-cache search NAME` and
      install that, or reinstall the one that lost it.

  - id: pip-cuda-libs-shadow-jetpack
    patterns:
      likely: ["CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate"]
      possible:
        - "{CUDNN|CUBLAS}_STATUS_{NOT_INITIALIZED|EXECUTION_FAILED}"
        - "{GET|FIND} was unable to find an engine"
    proof: [CUDA libraries from pip are installed]
    only_on: {l4t: ">=36,<38", has_pip: &cuda_from_pip ["nvidia-cublas*", "nvidia-cuda-nvrtc*", "nvidia-cudnn-cu*"]}
    likelier_on: {has_pip: *cuda_from_pip}
    cause: >-
      On JetPack 6, CUDA libraries that pip brought in with another package are loaded in place of JetPack's, and do
      not work on this GPU. The message only looks like a lack of memory.
    fix: >-
      If `<python> -m pip list` shows nvidia-cublas-cu12, nvidia-cuda-nvrtc-cu12 or nvidia-cudnn-cu12, uninstall them,
      and install what wanted them with `--no-deps`. Keep such packages on JetPack 7, whose torch needs its own.

  - id: cudnn-sublibrary-from-the-system
    patterns:
      sure: [CUDNN_STATUS_SUBLIBRARY_VERSION_MISMATCH]
    only_on: {has_pip: ["nvidia-cudnn-cu*"]}
    cause: >-
      Parts of two cuDNN releases are loaded together. The cuDNN 9.20 that pip installs with torch lacks
      libcudnn_engines_tensor_ir, and takes that from the system's cuDNN where there is one, as on JetPack 7.
    fix: >-
      Set jetson_pytorch_version to 2.11.0, whose cuDNN is older, and run site.yml. To keep this torch, remove the
      system's cuDNN if nothing else on the board needs it; `dpkg -S libcudnn_engines_tensor_ir` names its package.
      If LD_LIBRARY_PATH names a cuDNN of your own, take that out first.
    by_hand: >-
      If `echo $LD_LIBRARY_PATH` names a cuDNN of your own, take that out. Otherwise change to torch 2.11.0, whose
      cuDNN is older. Or remove the system's cuDNN if nothing else needs it: `dpkg -S libcudnn_engines_tensor_ir`
      names its package, and `apt-get --simulate remove PACKAGE` shows what would go with it.

  - id: static-tls-block
    patterns:
      sure: [cannot allocate memory in static TLS block]
    cause: >-
      A library, usually libgomp, was loaded after others had used up the thread-local space that it needs. So it
      depends on the order of imports, often of torch, cv2 and scikit-learn.
    fix: >-
      Import the failing package first. Or set LD_PRELOAD to the very file in the message, for that program or service
      alone.

  - id: glibc-too-old-for-binary
    patterns:
      sure: ["version `{GLIBC|GLIBCXX|CXXABI}_<n>' not found"]
    ignoring: ["version `{GLIBC|GLIBCXX}_<n>' not found (required by /usr/lib/aarch64-linux-gnu/{tegra|nvidia}/"]
    cause: >-
      This was built on a newer Ubuntu than the one that runs it, and needs a newer C or C++ library. A linux_aarch64
      wheel does not say so, and pip installs it anyway.
    fix: >-
      Use a wheel or a container for this JetPack's Ubuntu; for torch, site.yml chooses one. Leave the system's C
      library as it is.
    by_hand: >-
      Use a wheel or a container that was built for this JetPack, or an older release of the package, or compile it on
      the board. `lsb_release -d` shows which Ubuntu it must fit. Leave the system's C library as it is: replacing it
      can stop the board from starting.

  - id: built-for-another-cpu
    patterns:
      likely:
        - exec format error
        - "The requested image's platform (linux/amd64) does not match"
        - no matching manifest for linux/arm64
        - package architecture (amd64) does not match system (arm64)
    cause: >-
      The program, package or image is for a PC's x86-64 CPU, and a Jetson's is arm64, also called aarch64. A script
      without a first line such as `#!/bin/sh` gives the same format error.
    fix: >-
      Get the arm64 build, or compile it on the board. `file PROGRAM` shows which CPU a program is for. To use the
      GPU, an image must also be made for this JetPack.

Shells, services and containers:
  - id: cuda-not-on-path
    core:
      handling: [prevented, detected, explained]
      how: The `cuda` role sets `PATH` and `CUDA_HOME` for every shell. `verify` looks for nvcc.
    patterns:
      sure:
        - "nvcc: {command not found|not found|No such file or directory}"
        - "Command 'nvcc' not found"
        - "command not found: nvcc"
        - "No such file or directory: '{nvcc|/usr/local/cuda/bin/nvcc}'"
        - CUDA_HOME environment variable is not set
        - No CMAKE_CUDA_COMPILER could be found
        - Failed to find nvcc
        - nvcc not in path
        - CUDA_TOOLKIT_ROOT_DIR not found or specified
      likely:
        - "fatal error: {cuda|cuda_runtime|cuda_runtime_api}.h: No such file or directory"
        - "cannot find -l{cudart|curand|cublas}"
        - CMAKE_CUDA_ARCHITECTURES must be non-empty
        - The CUDA compiler identification is unknown
    cause: >-
      CUDA is not on the PATH. JetPack puts it in /usr/local/cuda and tells no shell about it, and some images have no
      compiler at all. The package that Ubuntu's shell suggests is not for Jetsons.
    fix: >-
      Run site.yml and log in again: it sets PATH and CUDA_HOME for every shell, and jetson_cuda_version chooses the
      toolkit. By hand, it is `export PATH=/usr/local/cuda/bin:$PATH`.
    by_hand: >-
      If `ls /usr/local/cuda/bin/nvcc` finds nothing, run `sudo apt-get install <toolkit package>`. Then run `export
      CUDA_HOME=/usr/local/cuda PATH=/usr/local/cuda/bin:$PATH`, and add that line to ~/.profile. sudo drops both, so
      compile without it.

  - id: trtexec-not-on-path
    patterns:
      sure:
        - "trtexec: {command not found|not found|No such file or directory}"
        - "command not found: trtexec"
    cause: JetPack keeps trtexec in /usr/src/tensorrt/bin, which is not on the PATH, and minimal images lack it.
    fix: Start it as `/usr/src/tensorrt/bin/trtexec`. If that is missing, run `sudo apt-get install libnvinfer-bin`.

  - id: no-display
    patterns:
      likely:
        - Could not get EGL display connection
        - failed to open X11 server connection
        - failed to create OpenGL window
        - "{cannot open|could not connect to} display"
        - "Can't initialize GTK backend"
    cause: >-
      The program wants a window, and has no screen that it may use. That is usual over SSH, in a service and in a
      container. A DISPLAY that SSH forwards also keeps NVIDIA's video libraries from starting.
    fix: >-
      Run `unset DISPLAY`, and turn the program's window off, or have it write to a file or a stream. To use the
      board's own screen, log in there and start it from that desktop.

  - id: device-permission
    patterns:
      likely:
        - "Permission denied: '/dev/{tty|i2c|gpiochip|spidev|video}"
        - The current user does not have permissions set to
    cause: >-
      The user may not open this serial port, bus or camera. Each belongs to a group, such as dialout, i2c, gpio or
      video.
    fix: >-
      See the group with `ls -l DEVICE`, join it with `sudo usermod -aG GROUP "$USER"`, and log in again. Starting
      Python with sudo would lose your own packages.

  - id: gpio-does-not-know-board
    patterns:
      sure:
        - Could not determine Jetson model
    cause: >-
      The GPIO library does not find this board in its table. It is older than the board, or runs in a container that
      hides the device tree. The AGX Thor kit has no 40-pin header, and is not supported.
    fix: >-
      Run `<python> -m pip install --upgrade Jetson.GPIO`, or update the C++ library. In a container or on another
      maker's carrier, follow the library's own instructions for that.

  - id: i2c-device-does-not-answer
    patterns:
      likely:
        - "[Errno 121] Remote I/O error"
        - No I2C device at address
    cause: >-
      Nothing answers at that I2C address. The device has no power, a wire is loose, or the bus or the address is
      another on this board.
    fix: >-
      With the board off, check the device's power and wires. `i2cdetect -l` lists the buses: compare the program's
      bus and address with the device's manual.

  - id: service-lacks-shell-environment
    patterns:
      possible:
        - status=4/ILL
        - "libcudss.so.<n>: cannot open shared object file"
        - "cannot open shared object file ... .service: {Main process exited|Failed with result}"
        - "No module named '{torch|torchvision}' ... .service: {Main process exited|Failed with result}"
    cause: >-
      If it works in your shell but not as a service, the service lacks that shell's environment. systemd, cron and
      Jupyter read no .bashrc, so they miss its PATH, LD_LIBRARY_PATH and activated virtual environment.
    fix: >-
      After site.yml, give the unit EnvironmentFile=/opt/jetson/pytorch/jetson/service.env, and start
      /opt/jetson/pytorch/bin/python by that path, or the same under your jetson_pytorch_venv. Put other variables in
      Environment= lines, then reload systemd and restart the service.
    by_hand: >-
      In the service's unit, start the environment's Python by its full path in ExecStart=, and put the other
      variables that your shell sets, such as LD_LIBRARY_PATH, in Environment= lines. `sudo systemctl edit --full
      NAME` opens the unit. Then run `sudo systemctl daemon-reload`, restart the service, and check it with
      `jetson-doctor --service NAME`.

  - id: externally-managed-environment
    patterns:
      sure: ["error: externally-managed-environment", This environment is externally managed]
    cause: Ubuntu 24.04, and so JetPack 7, does not let pip install into the system's Python.
    fix: >-
      Use a virtual environment. site.yml makes /opt/jetson/pytorch, and installs jetson_pytorch_packages into it.
    by_hand: >-
      Make a virtual environment with `sudo apt-get install python3-venv` and `/usr/bin/python3 -m venv
      --system-site-packages ~/venv`. Run `. ~/venv/bin/activate` in each shell, and install there without sudo.

  - id: docker-lacks-nvidia-runtime
    patterns:
      sure:
        - "{unknown or invalid runtime name:|Unknown runtime specified} nvidia"
        - "could not select device driver <word> with capabilities: [[gpu"
        - "specified default runtime 'nvidia' does not exist"
        - "no runtime for \"nvidia\" is configured"
        - "nvidia-container-{runtime|runtime-hook|toolkit}\": executable file not found"
        - "nvidia-container-runtime: no such file or directory"
        - unresolvable CDI devices nvidia.com
        - failed to discover GPU vendor from CDI
    cause: Docker has no runtime called nvidia. NVIDIA's container toolkit is not installed, or not registered with it.
    fix: >-
      Run `sudo apt-get install nvidia-container-toolkit` and `sudo nvidia-ctk runtime configure --runtime=docker`.
      Then run `sudo systemctl restart docker`, which stops running containers. `docker info` should now list the
      runtime. Start containers with `--runtime nvidia`.
    notes:
      - when: {l4t: <36}
        text: >-
          On this JetPack, run `sudo apt-get install nvidia-docker2` in place of the first two commands: it registers
          the runtime itself.
      - when: {l4t: ">=36", has_apt: [nvidia-container-toolkit]}
        text: The toolkit is installed here already, so start at the second command.

  - id: container-without-nvidia-runtime
    patterns:
      sure:
        - invoking the NVIDIA Container Runtime Hook directly
        - Please use the NVIDIA Container Runtime
      likely:
        - "lib{nv|cu}<word>.so<n>: file too short"
        - "File /usr/lib/aarch64-linux-gnu/<word>.so<n> is empty, not checked"
        - The NVIDIA Driver was not detected
      possible:
        - {text: "lib{curand|cudart|cublas|cufft|cudnn}.so.{8|10|10.2}: cannot open shared object file", only_on: {l4t: <33}}
        - "libcuda.so.1: cannot open shared object file"
        - CUDA driver version is insufficient for CUDA runtime version
        - text: &driver_library_missing
            - "lib{nvrm|nvos|nvdla|nvbuf|nvmedia|nvsci|nvargus|nvtvmr|nvcudla}<word>.so<n>: cannot open shared object file"
        - text: *no_gpu
          beside: ["docker {run|build|compose|exec}", "in {a|the|my} {|docker} container"]
          only_on: {torch: [cuda, absent]}
    ignoring: *not_about_a_missing_gpu
    clues: [docker run, docker build, Dockerfile, returned a non-zero code, did not complete successfully, nvcr.io, in a container, in the container]
    unless: &with_the_runtime [docker run<word> --runtime nvidia]
    cause: >-
      If this is in a container, it was started without the nvidia runtime; `--gpus all` alone is not enough on a
      Jetson. That runtime supplies the driver, and on JetPack 4 all of CUDA, from the host. Without it those files
      are missing or empty.
    fix: >-
      Start it with `--runtime nvidia`, or with `runtime: nvidia` in a Compose file, from an image for the host's
      JetPack. For `docker build`, add `"default-runtime": "nvidia"` to what is in /etc/docker/daemon.json and restart
      Docker. If a library is still missing or empty, the host itself lacks it.

  - id: container-image-for-other-l4t
    patterns:
      sure:
        - "undefined symbol: {_ZN5nvdla|NvRm|NvOs|NvDla|NvSci|NvMedia|NvBuf}"
        - "nvidia-container-cli: mount error: file creation failed: ... file exists"
        - "nvidia-container-cli: requirement error: unsatisfied condition: cuda"
        - "version `{GLIBC|GLIBCXX}_<n>' not found (required by /usr/lib/aarch64-linux-gnu/{tegra|nvidia}/"
      likely:
        - text: "libnvdla_compiler.so: cannot open shared object file"
          only_on: {l4t: ">=38"}
        - "libnvrm.so: cannot open shared object file"
        - system has unsupported display driver / cuda driver combination
        - "cannot {build|find compatible} jetson-inference docker container for L4T"
        - "couldn't find a compatible container"
      possible:
        - text: *driver_library_missing
        - text: CUDA driver version is insufficient for CUDA runtime version
          beside: [docker run, nvcr.io, "dustynv/"]
    clues: *with_the_runtime
    cause: >-
      The container's image, or the program, was built for another JetPack than the board's. The driver's libraries
      always come from the board, and do not fit it. JetPack 7.2, for one, has no DLA compiler, which JetPack 6's
      TensorRT asks for.
    fix: >-
      Use an image, or a build, for the board's own release. `dpkg-query -W nvidia-l4t-core` on the board shows it,
      and an image's tag should start with the same numbers, as r36.4.0 does for 36.4.3. Images for PCs and servers do
      not work. Do not copy driver libraries from another release.

  - id: container-toolkit-does-not-fit
    patterns:
      sure:
        - error adding seccomp filter rule for syscall clone3
      likely:
        - "nvidia-container-cli: initialization error"
    cause: >-
      NVIDIA's container tools on this board do not fit its Docker or its driver. They are older than Docker, or are
      the ones for PCs, which look for a PC's driver.
    fix: >-
      See where they came from with `apt-cache policy nvidia-container-toolkit libnvidia-container-tools`. Install the
      newest versions that repo.download.nvidia.com/jetson offers, and start the container with `--runtime nvidia`.

  - id: docker-socket-permission
    patterns:
      sure:
        - "permission denied while trying to connect to the Docker {daemon socket|API}"
    cause: This user may not talk to Docker.
    fix: >-
      Use `sudo docker`. Or run `sudo usermod -aG docker "$USER"` and log in again, which gives that user the powers
      of root.

  - id: docker-broken-by-kernel-netfilter
    patterns:
      sure:
        - "can't initialize iptables table `raw'"
        - Unable to enable DIRECT ACCESS FILTERING
      likely:
        - "Failed to initialize nft: Protocol not supported"
        - RULE_APPEND failed (No such file or directory)
        - "Couldn't load match `addrtype'"
      possible: [Cannot connect to the Docker daemon at unix, driver failed programming external connectivity]
    unless: [port is already allocated, address already in use]
    only_on: {l4t: ">=36"}
    cause: >-
      JetPack 6's kernel lacks netfilter modules that Docker expects. On 6.0 that can keep the daemon from starting,
      and Docker 28 needs iptable_raw for a container's network. A daemon that is merely stopped looks the same.
    fix: >-
      Read `journalctl -u docker`. If the daemon fails on iptables, run `sudo update-alternatives --set iptables
      /usr/sbin/iptables-legacy` and restart it. The raw table has three cures. Give `docker run` and `docker build`
      the option `--network host`. Or install docker-ce and docker-ce-cli 27.5.1 from Docker's own repository, and hold
      them with `apt-mark hold`. Or, from Docker 28.0.2, run `sudo systemctl edit docker`, add
      `Environment="DOCKER_INSECURE_NO_IPTABLES_RAW=1"` under `[Service]` and restart it; other machines on the
      network can then reach ports that are published on 127.0.0.1.

  - id: docker-daemon-not-running
    patterns:
      likely:
        - unable to configure the Docker daemon with file /etc/docker/daemon.json
      possible:
        - Cannot connect to the Docker daemon at unix
        - Job for docker.service failed
        - Failed to start Docker Application Container Engine
    cause: Docker is stopped, or cannot start. A mistake in /etc/docker/daemon.json is a common reason.
    fix: >-
      Read `sudo journalctl -u docker -n 30`, and check the file with `python3 -m json.tool /etc/docker/daemon.json`.
      Then run `sudo systemctl restart docker`.

  - id: jtop-no-access
    patterns:
      sure:
        - "I can't access {jtop|jetson_stats}.service"
    cause: This user is not in jtop's group, or has not logged in since joining it.
    fix: >-
      Run `sudo usermod -aG jtop "$USER"`, and log in again; no reboot is needed. If the message says jetson_stats,
      that is the group's name. Members can change the power mode, the clocks and the fan.

  - id: jtop-service-not-running
    patterns:
      likely:
        - "The {jtop|jetson_stats}.service {is|in} not active"
        - "Unit {jtop|jetson_stats}.service {not found|could not be found}"
        - "{jtop|jetson_stats}.service: {Failed with result|Main process exited}"
        - "{jtop|jetson_stats}.service does not exist"
      possible:
        - JtopException
    cause: >-
      jtop's service is not running. It was never set up, as after an install without root or into a virtual
      environment, or it crashes on this board.
    fix: >-
      Run `sudo systemctl restart jtop.service`. If there is no such unit, install jetson-stats as root by its own
      instructions; from release 7, `sudo jtop --install-service` makes the unit. If it stops again, `sudo journalctl
      -u jtop.service -n 50` says why, and a newer jetson-stats or a power mode that is set often cures it. A
      container needs `-v /run/jtop.sock:/run/jtop.sock`.

  - id: jtop-version-mismatch
    patterns:
      sure:
        - Mismatch version jtop service
    cause: >-
      The jtop that you started is another release than its service. One was upgraded, or a container or virtual
      environment has a copy of its own.
    fix: >-
      Run `sudo systemctl restart jtop.service`. If that is not enough, install the service's release, which the
      message names, where the client runs: `<python> -m pip install jetson-stats==VERSION`.

  - id: jtop-does-not-know-jetpack
    patterns:
      likely:
        - "Jetpack {NOT DETECTED|missing!}"
        - "jetson-stats not supported for [L4T"
        - "Jetpack UNKNOWN [L4T"
    cause: >-
      jtop looks JetPack up in a table of its own, and this release is newer than that. JetPack itself is not missing.
    fix: >-
      Ignore it, or upgrade jetson-stats in the way that you installed it. `jetson-doctor facts` shows the board's
      JetPack.

  - id: jtop-crashes
    patterns:
      possible:
        - "{packages|jetson_easy|jetson_stats}/jtop/<word>.py\", line"
    cause: jtop crashed, most often on a file or a value that its release does not expect from this board or JetPack.
    fix: >-
      Upgrade jetson-stats in the way that you installed it, and run `sudo systemctl restart jtop.service`. Until
      then, `sudo tegrastats` shows load, memory and temperatures.

  - id: ansible-too-new-for-board-python
    patterns:
      sure:
        - Ansible requires Python 3.<n> or newer on the target
        - text: future feature annotations is not defined
          beside: [ansible, MODULE FAILURE, module_stdout]
    cause: >-
      Ansible's own modules need a newer Python than the board has. ansible-core 2.17 dropped the Python 3.6 of
      JetPack 4, and 2.20 the 3.8 of JetPack 5.
    fix: >-
      In your play, set `gather_facts: false` and put the role `edgeml.jetson.bootstrap` first. The modules `apt`,
      `apt_repository` and `package_facts` fail even then: use `edgeml.jetson.apt_packages`.
    by_hand: >-
      The message is from a program on another computer that sends Python code to the board. Use an older release of
      it there, and leave the board's own Python as it is. `jetson-doctor` runs on the board without that program.
    notes:
      - when: {python: <3.7}
        text: Without that role, this board's Python needs ansible-core 2.16.
        by_hand: ""

"Downloads, apt and L4T":
  - id: clock-wrong-tls-fails
    patterns:
      sure:
        - certificate is not yet valid
        - chain uses not yet valid certificate
        - Release is not valid yet
        - Release file for ... is not valid yet
    cause: >-
      The clock is wrong. A board with no clock battery and no time server starts in 1970 or on the day of its image,
      and then certificates and apt's lists seem to come from the future.
    fix: >-
      Let the board reach a time server and run `sudo timedatectl set-ntp true`, or set the time with `sudo date -s`.
      Leave certificate checks on.

  - id: wheel-index-outage
    patterns:
      likely:
        - "^Failed to establish a new connection: [Errno <n>]"
        - "after connection broken by ... Failed to establish a new connection"
        - "{jetson-ai-lab|jetson.webredirect.org|pypi.org} ... Failed to establish a new connection"
        - No usable ... {Temporary failure in name resolution|Name or service not known|Connection refused|the server answered 50}
        - "{jetson-ai-lab|jetson.webredirect.org} ... {Name or service not known|Could not resolve host|dns error|Bad Gateway|too many 50|Read timed out}"
        - "{Could not resolve host:|unable to resolve host address} <word>{jetson-ai-lab|jetson.webredirect.org|nvidia.com|nvidia.box.com}"
        - text: No matching distribution found for
          beside: ["Looking in indexes: <word>{jetson.webredirect.org|jetson-ai-lab.dev}"]
    clues: ["Looking in indexes: <word>{jetson.webredirect.org|jetson-ai-lab.dev}"]
    unless: ["HTTPConnectionPool(host='{localhost|127.0.0.1}'"]
    cause: >-
      The server with the packages cannot be reached. Either this machine has no network, or the server is down. The
      community's Jetson index has had outages, and has left jetson.webredirect.org and its .dev address.
    fix: >-
      Check the network and DNS, and look for a retired host in `python -m pip config list`; the index is now at
      pypi.jetson-ai-lab.io. site.yml fetches each wheel once and keeps it in jetson_cache_dir, and
      jetson_pytorch_wheels takes a local copy.
    by_hand: >-
      Check the network with `getent hosts pypi.org`. Look for a retired host in `<python> -m pip config list` and in
      `env | grep -i index`: the Jetson index is now at pypi.jetson-ai-lab.io. If the server itself is down, try
      later, and keep a copy of each wheel that you get.

  - id: pinned-wheel-gone
    patterns:
      likely:
        - "ERROR 404: Not Found"
        - HTTP error 404 while getting
        - "404 Client Error: Not Found for url ... .whl"
        - No usable ... the server answered {404|410}
    cause: The server has no such file. If it is a Jetson wheel, it may be gone for good, since old builds are not kept.
    fix: >-
      Choose another version with jetson_pytorch_version, or give a copy in jetson_pytorch_wheels. Keep
      jetson_cache_dir, which holds every wheel that was fetched.
    by_hand: >-
      Check the address against its publisher's page. If it was a torch or torchvision, take the build that is known
      for this board.
    installs_torch: true

  - id: no-build-for-aarch64
    patterns:
      sure:
        - "{No matching distribution found for|satisfies the requirement} {onnxruntime-gpu|tensorflow-gpu|paddlepaddle-gpu|faiss-gpu|decord}"
        - "{No matching distribution found for|satisfies the requirement} {mkl|intel-openmp|nvidia-nccl|nvidia-cudnn|nvidia-cublas|nvidia-cuda-}"
        - "doesn't have a source distribution or wheel for the current platform"
        - has no wheels with a matching platform tag
        - "{No matching distribution found for|satisfies the requirement} {pyrealsense2|mediapipe|open3d|bitsandbytes|xformers|torchcodec}"
        - "{No matching distribution found for|satisfies the requirement} {tensorflow-addons|tensorflow-text|tflite|PyQt5-Qt5|spconv|cupy-cuda}"
      likely:
        - Unable to find installation candidates for
        - The following packages are not available from current channels
        - nothing provides requested
        - does not exist (perhaps a typo or a missing channel)
    unless: *index_did_not_answer
    cause: >-
      The index has no build of this package for the board's CPU, aarch64, or none for that CPU with this Python. The
      name and the index are in order. Jetson builds of GPU packages are published elsewhere, one for each JetPack.
    fix: >-
      Find the wheel for this JetPack and Python, and list it in jetson_pytorch_packages as `NAME @ ADDRESS`.
      onnxruntime-gpu is in the Jetson Zoo and, for JetPack 6, at pypi.jetson-ai-lab.io. Otherwise compile the
      package, or do without it.
    by_hand: >-
      Find the wheel for this JetPack and Python, and run `<python> -m pip install ADDRESS`. onnxruntime-gpu is in the
      Jetson Zoo and, for JetPack 6, at pypi.jetson-ai-lab.io. Otherwise compile the package on the board, or take it
      out of the requirements.

  - id: index-url-wrong-form
    patterns:
      possible:
        - No matching distribution found for
        - Could not find a version that satisfies the requirement
        - was not found in the package registry
    clues: ["Looking in indexes: https://pypi.jetson-ai-lab.io"]
    unless: [Failed to establish a new connection, certificate verify failed, has inconsistent version]
    cause: >-
      pip's index has no release of that name for this Python and CPU. Besides a misspelt name or too old a Python, the
      index may be the Jetson AI Lab's under its bare address, which serves torch but not ordinary packages.
    fix: >-
      Check the name and the version, and the index in `python -m pip config list`. A Jetson AI Lab address should end
      in /+simple/. With site.yml, leave pip on its usual index: the Jetson wheels come by their own addresses.
    by_hand: >-
      Check how the name and the version are spelt, and which index `<python> -m pip config list` and `env | grep -i
      index` show. A Jetson AI Lab address should end in /+simple/. To try the usual index, add `--index-url
      https://pypi.org/simple`.

  - id: package-too-new-for-python
    patterns:
      sure:
        - "requires a different Python: <n> not in"
        - "requires Python '<word>' but the running Python is"
        - "{current|requested} Python version (<n>) does not satisfy Python"
        - "{currently activated|Current} Python version (<n>) is not {supported|allowed} by the project"
        - "is incompatible with the project's Python requirement"
      likely:
        - future feature annotations is not defined
        - Ignored the following versions that require a different python version
        - "(from versions: ) No matching distribution found"
        - "Python {|version} >= 3<n> {|is} required"
        - "Python 3<n> or {later|newer|higher|above} is required"
        - "Error: <word> requires Python {|version} 3"
        - does not support Python 3<n>. Please upgrade
        - This script does not work on Python 3
        - "TypeError: '{type|ABCMeta}' object is not subscriptable"
        - "unsupported operand type(s) for |: '{type|types.GenericAlias|_GenericAlias}' and"
        - "cannot import name '{Literal|Protocol|Final|TypedDict|Annotated|TypeAlias|TypeGuard|ParamSpec|Self|OrderedDict|get_args|get_origin}' from 'typing'"
        - "No module named '{dataclasses|importlib.metadata|importlib.resources|contextvars|zoneinfo|graphlib|tomllib}'"
        - "cannot import name '{StrEnum|UTC|cached_property|cache|pairwise|nullcontext}' from '{enum|datetime|functools|itertools|contextlib}'"
        - "module '{functools|importlib.resources|asyncio}' has no attribute '{cache|cached_property|files|run|to_thread}'"
        - "'str' object has no attribute '{removeprefix|removesuffix}'"
        - "unexpected keyword argument 'capture_output'"
        - "{site|dist}-packages/ ... SyntaxError: invalid syntax"
        - "/tmp/{easy_install|pip-build|pip-install} ... SyntaxError: invalid syntax"
      possible:
        - text: [No matching distribution found for, Could not find a version that satisfies the requirement]
          only_on: {python: <3.9}
    ignoring: ["{site|dist}-packages/IPython ... SyntaxError: invalid syntax", WARNING Python>=3<n> is required]
    unless: *index_did_not_answer
    likelier_on: {python: <3.9}
    cause: >-
      The package, or one that it brought along, is too new for this Python. JetPack 4, 5, 6 and 7 have Python 3.6,
      3.8, 3.10 and 3.12. pip leaves out releases that need a newer one, while `setup.py install` fetches the newest
      without asking.
    fix: >-
      Install an older release with `<python> -m pip install "NAME<VERSION"`, after uninstalling the newer one. If no
      release fits, use a version of the application from before it needed that package, or a newer Python in an
      environment of its own, with a torch that was built for it. Leave /usr/bin/python3 as it is, since the system
      needs it.
    notes:
      - when: {python: <3.7}
        text: >-
          Before compiling torchvision for Python 3.6, install "pillow<9" with pip. ultralytics has no release for
          3.6.

  - id: download-is-not-a-wheel
    patterns:
      sure:
        - "Wheel '{torch|torchvision}' located at"
        - "Wheel '<word>' located at ... .whl is invalid"
        - it is an HTML page, such as a login
        - the download was cut short
        - it is cut short or damaged
      likely: ["BadZipFile: {File is not a zip file|Bad CRC-32 for file}"]
    cause: >-
      The file is not a whole archive. Its download was cut short, or the link gave a web page that was saved under the
      wheel's name, as Box's /s/ links do.
    fix: >-
      Delete it and fetch it again from a direct link; Box's have /shared/static/ in them. Give the sha256 in
      jetson_pytorch_wheels, and a bad copy never reaches a board.
    by_hand: >-
      Delete it and fetch it again from a direct link; Box's have /shared/static/ in them. `<python> -m zipfile -t
      FILE.whl` tests the new copy.

  - id: model-file-damaged
    patterns:
      likely:
        - PytorchStreamReader failed reading zip archive
        - "UnpicklingError: invalid load key"
        - "Error while deserializing header: {HeaderTooLarge|MetadataIncompleteBuffer}"
        - "INVALID_PROTOBUF : Load model from"
    cause: >-
      The model file is not whole, or is not a model. Its download or copy was cut short, or it is a web page or a Git
      LFS pointer.
    fix: Compare `ls -l FILE` and `sha256sum FILE` with the original, check `df -h` for room, and fetch it again.

  - id: apt-lock-held
    patterns:
      sure:
        - "Could not get lock /var/{lib/dpkg|lib/apt|cache/apt}"
        - apt is still busy after
        - "Unable to acquire the dpkg frontend lock (/var/lib/dpkg/lock-frontend), is another process using it"
    cause: Another program is using apt. After a boot, automatic updates often do for some minutes.
    fix: >-
      Wait for it, and leave the lock and its holder alone. site.yml waits for jetson_apt_lock_timeout seconds.
    by_hand: >-
      Wait some minutes and try again. `pgrep -a "apt|dpkg|unattended"` shows what is still running. Leave the lock
      and its holder alone.

  - id: apt-nvidia-source-wrong
    patterns:
      sure:
        - "repo.download.nvidia.com/jetson/<word> {does not have a Release file|is not signed|404 Not Found}"
        - "repo.download.nvidia.com/jetson/<SOC>'"
      likely:
        - "{Unable to locate package|Couldn't find any package by glob} {nvidia-|cuda-|libcudnn|libnvinfer|python3-libnvinfer|tensorrt|deepstream|libopencv-python}"
        - "Package '{nvidia-|cuda-|libcudnn|libnvinfer|tensorrt}<word>' has no installation candidate"
        - "Version '<word>' for '{nvidia-|cuda-|libcudnn}<word>' was not found"
        - repo.download.nvidia.com/jetson ... NO_PUBKEY
    cause: >-
      apt does not find this package in NVIDIA's source for Jetsons. The source is turned off, not yet read, or for
      another release or chip; some images leave <SOC> in it. Or the name is from a guide for a PC or for another
      JetPack.
    fix: >-
      Run `sudo apt-get update`, and read /etc/apt/sources.list.d/nvidia-l4t-apt-source.list. Its lines should have no
      # in front, and name the release that `dpkg-query -W nvidia-l4t-core` shows, as r36.4 does for 36.4.3. In place
      of <SOC> belongs t210 (Nano, TX1), t186 (TX2), t194 (Xavier) or t234 (Orin), and som from JetPack 7. Never name
      a newer release there. `apt-cache search NAME` then shows what this JetPack has.

  - id: apt-package-not-in-this-ubuntu
    fallback: true
    patterns:
      possible:
        - Unable to locate package
        - has no installation candidate
    cause: >-
      apt knows no such package. Its lists may be old, or the name is from a guide for another JetPack, which has
      another Ubuntu.
    fix: >-
      Run `sudo apt-get update`, and look for the present name with `apt-cache search WORD`. Where a guide says
      libopenblas-base, libopenblas-dev does on every JetPack.

  - id: apt-source-unreachable
    patterns:
      likely:
        - "Temporary failure resolving '{ports.ubuntu.com|repo.download.nvidia.com}"
        - "Could not {resolve|connect to} '{ports.ubuntu.com|repo.download.nvidia.com}"
        - Hash Sum mismatch
        - File has unexpected size (<n>). Mirror sync in progress
    cause: >-
      apt cannot reach its server, or got a file that does not fit its lists. The network, DNS or a proxy is at fault,
      or the server is being updated.
    fix: >-
      Check the network with `getent hosts ports.ubuntu.com`. Then run `sudo apt-get clean && sudo apt-get update`,
      and try again later if it stays.

  - id: apt-source-key-or-address-wrong
    fallback: true
    patterns:
      possible:
        - NO_PUBKEY
        - EXPKEYSIG
        - does not have a Release file
        - binary-arm64/Packages 404
    cause: >-
      One of apt's sources has a key that is missing or has expired, or has nothing for this Ubuntu or for arm64. A
      Jetson takes Ubuntu from ports.ubuntu.com, and not from the mirrors for PCs.
    fix: >-
      Find the source with `grep -r ADDRESS /etc/apt/sources.list /etc/apt/sources.list.d`. Install its publisher's
      present key, or put a # in front of its line. Leave apt's signature checks on.

  - id: dpkg-interrupted
    patterns:
      sure:
        - "dpkg was interrupted, you must manually run"
      likely:
        - "Unmet dependencies. Try 'apt --fix-broken install'"
    cause: An earlier install was cut off or left half done, and apt will not go on until it is finished.
    fix: >-
      `sudo dpkg --audit` lists what is unfinished, and `apt-get --simulate --fix-broken install` shows what apt would
      do. If neither names an nvidia-l4t package, run `sudo dpkg --configure -a` and `sudo apt-get --fix-broken
      install`. If one does, it may rewrite the kernel or the bootloader, so do that only when you can reach the
      board.

  - id: apt-upgrade-breaks-l4t
    patterns:
      sure:
        - Cannot get compatible board name
        - No DTB found for
        - error processing {package|archive} <word>nvidia-l4t-
        - would also finish configuring nvidia-l4t-
        - "trying to overwrite ... which is also in package nvidia-l4t-"
        - "Errors were encountered while processing: nvidia-l4t-"
        - installed nvidia-l4t-<word> script subprocess returned error
        - does not match any known boards
      possible: [Sub-process /usr/bin/dpkg returned an error code]
    cause: >-
      A package's script failed, and apt fails until that is settled. If it is an nvidia-l4t package, an upgrade has
      probably put NVIDIA's stock kernel, device trees or bootloader on a board that needs its vendor's.
    fix: >-
      `sudo dpkg --audit` names the package. For an nvidia-l4t one, follow the carrier vendor's instructions, and do
      not reboot a board that you cannot reach: it may need flashing. `apt-mark hold` on those packages prevents this.

  - id: l4t-packages-mixed
    patterns:
      likely:
        - text: "nvidia-l4t-<word> : {Depends|PreDepends}: nvidia-l4t-"
          beside: *unmet
    cause: >-
      The nvidia-l4t packages are of different releases, after an upgrade that was partial or cut off. The kernel, the
      GPU driver and its libraries may not fit each other. Some vendors hold the boot packages back on purpose.
    fix: >-
      List them with `dpkg-query -W "nvidia-l4t-*"`, and the held ones with `apt-mark showhold`. Bring them to one
      release by the vendor's instructions, while you can reach the board. The collection never changes them.
    by_hand: >-
      List them with `dpkg-query -W "nvidia-l4t-*"`, and the held ones with `apt-mark showhold`. If the board works,
      you can leave them. Otherwise bring them to one version by its maker's instructions, when you are next to it and
      have a backup.

  - id: l4t-preview-release
    cause: >-
      This L4T is a developer preview or an early access release. Its CUDA and cuDNN can differ from the production
      release's, and wheels for that one may not fit.
    fix: Flash a production release of JetPack when you can, and then run site.yml again.
    by_hand: >-
      When you can, back the board up and flash a JetPack that is not a preview. Then install that JetPack's torch.

  - id: l4t-detection-wrong
    patterns:
      sure:
        - "/etc/nv_tegra_release: No such file or directory"
        - "No such file or directory: '/etc/nv_tegra_release'"
        - "L4T_VERSION file doesn't exist"
        - L4T VERSION <n> is not in the allowed versions list
      likely:
        - Unknown L4T_VERSION
        - "{unsupported|invalid} {|version of} {L4T|JetPack} {version|release}"
    cause: >-
      An installer could not tell the L4T release. It trusts one file that containers and custom images may lack, or a
      list that is older than this release.
    fix: >-
      `dpkg-query -W nvidia-l4t-core` gives the release, and so does plan.yml, which reads several sources. Update that
      installer, or tell it the release.
    by_hand: >-
      `jetson-doctor facts` shows the board's release, from several sources. Update that installer, or tell it the
      release.

Compiling by hand:
  - id: compiler-killed-out-of-memory
    patterns:
      sure:
        - Killed signal terminated program
        - "internal compiler error: Killed"
        - Killed process <n> (cc1plus)
      likely:
        - "^Error 137$"
        - "make<n>: *** ... Error 137'"
        - "virtual memory exhausted: Cannot allocate memory"
        - "cc1plus: out of memory allocating"
        - "'{cicc|ptxas}' died due to signal 9"
    cause: The compiler was killed for lack of memory. A build starts one per core, which is more than a small board holds.
    fix: >-
      By hand, set MAX_JOBS=1 or use `make -j1`, and start it again in the same folder to resume. Add swap on disk with
      jetson_swap_size; 16G has been enough for torch on an 8 GB Orin Nano.
    by_hand: >-
      Run `export MAX_JOBS=1`, or use `make -j1`, and start it again in the same folder to resume. If it is killed
      again, add swap on disk; 16G has been enough for torch on an 8 GB Orin Nano. With room for that and no /swapfile
      yet, run `sudo fallocate -l 16G /swapfile && sudo chmod 600 /swapfile && sudo mkswap /swapfile && sudo swapon
      /swapfile`.

  - id: source-build-without-cuda
    core:
      handling: [prevented, detected, explained]
      how: "`preflight` refuses a CPU-only wheel, and `verify` finds one that is installed. A build by hand is not watched."
    patterns:
      sure: ["Caffe2: CUDA cannot be found", "Could NOT find CUDA (missing:"]
      possible: [Torch not compiled with CUDA enabled]
    clues: [setup.py bdist_wheel, setup.py develop, built from source]
    cause: >-
      If this torch was compiled by hand, CMake did not find CUDA. It only warns, and hours later the result is a
      CPU-only build.
    fix: >-
      Stop the build and delete its build folder. Run site.yml with `--tags cuda` and log in again, or set CUDA_HOME
      and PATH yourself; a container also needs the nvidia runtime. Go on only if CMake's summary has USE_CUDA on.
    by_hand: >-
      Stop the build and delete its build folder. Run `export CUDA_HOME=/usr/local/cuda
      PATH=/usr/local/cuda/bin:$PATH`, and if `nvcc --version` then fails, `sudo apt-get install <toolkit package>`. A
      container also needs `--runtime nvidia`. Start again, and go on only if CMake's summary has USE_CUDA on.

  - id: patch-applied-to-moving-branch
    core:
      handling: [explained]
      how: Builds take a release tag, never a branch, and preflight refuses a source that an edit does not fit.
    patterns:
      likely:
        - Reversed (or previously applied) patch detected
        - "Hunk #<n> FAILED at"
        - "'cudnnSetRNNDescriptor' was not declared in this scope"
    cause: >-
      The patch was made for other source than this, or is in it already. NVIDIA's patches for torch each fit one
      release tag and not the main branch. Letting patch reverse one undoes a change that the build needs.
    fix: >-
      Start from a clean checkout of the tag that the patch names, and try it with `patch --dry-run` first. plan.yml
      shows whether there is a wheel that saves you the build.
    by_hand: >-
      Start from a clean checkout of the tag that the patch names, and try it with `patch --dry-run` first. A
      ready-made torch may save you the build.
    installs_torch: true

  - id: build-dependency-drift
    patterns:
      likely:
        - "No module named 'pkg_resources'"
        - "cannot import name 'PILLOW_VERSION'"
        - "No module named 'distutils'"
        - use_2to3 is invalid
    cause: >-
      Old code has met newer packages than it was written for. setuptools 82 no longer has pkg_resources, Python 3.12
      has distutils only through setuptools, and Pillow 7 no longer has PILLOW_VERSION.
    fix: >-
      Run `<python> -m pip install "setuptools<82"`, or the same with "setuptools<58" for use_2to3, or "pillow<7" for
      an old torchvision. Build with `--no-build-isolation`, so that these and the installed torch are used.

  - id: build-cannot-see-torch
    patterns:
      sure:
        - text: "No module named 'torch'"
          beside:
            - pip-build-env
            - "Getting requirements to build {wheel|editable} did not run successfully"
            - get_requires_for_build_
    cause: The package needs torch while it is built, and pip builds it in an empty environment where yours is hidden.
    fix: Install torch first, and then run `<python> -m pip install --no-build-isolation NAME`.

  - id: build-lacks-tool-or-header
    patterns:
      likely:
        - "fatal error: {Python|pyconfig|jpeglib|png|zlib|hdf5|ffi|xlocale|portaudio}.h: No such file or directory"
        - The headers or library files could not be found for
        - "No module named '{skbuild|Cython|setuptools_rust}'"
        - "{Protobuf compiler not found|Could NOT find Protobuf}"
        - "can't find Rust compiler"
        - CMake must be installed to build
        - CMake <n> or higher is required
        - "No {lapack/blas|BLAS/LAPACK} {resources|libraries} found"
        - ensurepip is not available
        - Unable to load dependency HDF5
      possible:
        - Failed building wheel for
        - Could not build wheels for
        - "command '<word>{gcc|g++}' failed with exit"
        - "\"python setup.py egg_info\" failed with error code"
        - python setup.py egg_info did not run successfully
        - Error compiling objects for extension
        - Command errored out with exit status 1
    cause: >-
      pip found no ready-made wheel for this CPU and Python, and compiling one failed, most often for lack of a tool
      or a header. An old pip, such as JetPack 4's, overlooks wheels that do exist.
    fix: >-
      Run `<python> -m pip install --upgrade pip` and try again. If it still compiles, read the first error in its
      output, and install what that names: `sudo apt-get install build-essential python3-dev python3-venv` is a start.
      Otherwise take an older release of the package, which may have a wheel.

  - id: torchvision-ffmpeg-build-error
    patterns:
      likely: ["AVCodec* findCodec(AVCodecParameters* params)", "torchvision/csrc/<word>decoder/<word> error: '{AV|av_}"]
    cause: torchvision 0.7 to 0.10 compile a video reader whenever they find ffmpeg, and it does not fit this ffmpeg's headers.
    fix: >-
      Build with a PATH that has no ffmpeg on it, or turn the video reader off in torchvision's setup.py. Leave the
      system's files as they are.

  - id: build-arch-not-recognised
    patterns:
      sure: ["Unknown CUDA arch (<word>) or GPU not supported", "Unsupported gpu architecture 'compute_"]
    cause: The list of GPU architectures has an empty item, or one that this torch or this nvcc does not know.
    fix: >-
      Name this board's alone, with TORCH_CUDA_ARCH_LIST=<compute capability>, as site.yml does for every shell. If
      that is refused too, this torch or toolkit is older than the GPU: use those that site.yml chooses.
    by_hand: >-
      Run `export TORCH_CUDA_ARCH_LIST=<compute capability>` and compile again. If a Makefile or CMakeLists.txt lists
      architectures, leave only that one. If it is refused too, this torch or CUDA is older than the GPU: use those
      made for this JetPack.

  - id: old-torch-source-on-newer-cuda
    patterns:
      likely: [Failed to find nvToolsExt]
    cause: This release of torch needs the nvToolsExt library, which CUDA 13 no longer has.
    fix: >-
      Compile a release that supports the board's CUDA; owners have built 2.10 on Thor. Or run site.yml for a prebuilt
      one.
    by_hand: Compile a release that supports the board's CUDA; owners have built 2.10 on Thor. Or take a ready-made one.
    installs_torch: true

  - id: import-from-source-checkout
    patterns:
      likely: [torchaudio C++ extension is not available, Failed to load PyTorch C extensions]
      possible: ["No such operator torchvision::"]
    cause: >-
      If Python was started inside the package's source folder, it imported that, which has no compiled parts, instead
      of the installed package.
    fix: Change to another folder, and take the source off PYTHONPATH. The package's `__file__` shows which was imported.
