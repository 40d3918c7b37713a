"""Stand-ins for NVIDIA's container runtime and power tools. nvpmodel's answers are those of R35.3.1's own."""

from pathlib import Path

from simulator.stand_ins.debs import build_deb
from simulator.stand_ins.vendor import offer

RUNTIME_LOG = "/var/log/nvidia-runtime"
RUNTIME = f'#!/bin/sh\necho "$*" >> {RUNTIME_LOG}\nexec runc "$@"\n'
# What the kernel would hold. A boot clears it.
MASK, CLOCKS, FAN = "/run/stand-in-mask", "/run/stand-in-clocks", "/run/stand-in-fan"
REBOOTED = "/var/log/nvpmodel-rebooted"

NVPMODEL = rf"""#!/bin/sh
status=/var/lib/nvpmodel/status table=/etc/nvpmodel.conf
field() {{ sed -n "/^< POWER_MODEL ID=$1 /,/^< POWER_MODEL\|^< PM/{{$2}}" $table | head -1; }}
name() {{ field "$1" 's/.*NAME=\([^ ]*\).*/\1/p'; }}
mask() {{ field "$1" 's/.*TPC_PG_MASK //p'; }}
current() {{ sed -n 's/^pmode:0*\([0-9]\).*/\1/p' $status 2>/dev/null; }}
usual() {{ sed -n 's/^< PM_CONFIG DEFAULT=\([0-9]*\).*/\1/p' $table; }}
keep() {{ printf 'pmode:%04d' "$1" > $status; }}
fail() {{ echo 'NVPM ERROR: optMask is 1, no request for power mode'; exit "$1"; }}
case "$1" in
-q)
    [ -n "$(current)" ] || {{ echo 'NVPM WARN: power mode is not set!'; exit 0; }}
    printf 'NV Power Mode: %s\n%s\n' "$(name "$(current)")" "$(current)" ;;
-f)
    mode=$(current); mode=${{mode:-$(usual)}}
    mask "$mode" > {MASK}; keep "$mode" ;;
-m)
    case "$2" in *[!0-9]*) echo 'NVPM ERROR: Bad parameter for -m | --mode'; exit 234 ;; esac
    [ -n "$(name "$2")" ] || {{ echo "NVPM ERROR: request for bad power mode $2"; fail 234; }}
    if [ -n "$(field "$2" '/UNWRITABLE/p')" ]; then echo 'NVPM ERROR: failed to set power mode!'; fail 255; fi
    if [ "$(mask "$2")" != "$(cat {MASK})" ]; then
        echo "NVPM ERROR: Error writing $(mask "$2") to /sys/devices/gpu.0/tpc_pg_mask: 16"
        [ "$3" = --force ] || {{
            echo "NVPM WARN: Reboot required for changing to this power mode: $2"
            echo 'NVPM WARN: DO YOU WANT TO REBOOT NOW? enter YES/yes to confirm:'
            read -r answer || echo 'NVPM ERROR: bad input!'
            case "$answer" in yes|y|YES) ;; *) fail 234 ;; esac
        }}
        echo 'NVPM WARN: rebooting..'; touch {REBOOTED}
    fi
    keep "$2" ;;
-p)  # As much as jtop reads.
    sed -n 's/^< POWER_MODEL \(.*\) >/NVPM VERB: POWER_MODEL: \1/p' $table
    echo "NVPM VERB: PM_CONFIG: DEFAULT=$(name "$(usual)")($(usual))" ;;
esac
"""
JETSON_CLOCKS = f"""#!/bin/sh
case "$1" in
--store) [ ! -e "$2" ] && echo following > "$2" ;;
--restore) cat "$2" > {CLOCKS} ;;
"") echo "held for $(cat /var/lib/nvpmodel/status)" > {CLOCKS} ;;
esac
"""
# Like the real one, it prefers its status file to its settings.
NVFANCONTROL = f"""#!/bin/sh
status=/var/lib/nvfancontrol/status
[ "$1" != -q ] || exec cat $status
[ -e $status ] || sed -n 's/.*FAN_DEFAULT_PROFILE /FAN1:FAN_PROFILE:/p' /etc/nvfancontrol.conf > $status
cp $status {FAN}
"""
FAN_SETTINGS = "<FAN 1>\n\tFAN_PROFILE quiet {\n\t}\n\tFAN_PROFILE cool {\n\t}\n\tFAN_DEFAULT_PROFILE quiet\n"
# Each mode's name and mask, and the default.
SUPER_MODES = ({"15W": 240, "25W": 240, "MAXN_SUPER": 240, "7W": 252}, 1)
NANO_MODES = ({"MAXN": 0, "5W": 0}, 0)


def mode_table(masks, default):
    modes = (
        f"< POWER_MODEL ID={number} NAME={name} >\nTPC_POWER_GATING TPC_PG_MASK {mask}\n"
        for number, (name, mask) in enumerate(masks.items())
    )
    return f"# < POWER_MODEL ID=id_num NAME=mode_name >\n{''.join(modes)}< PM_CONFIG DEFAULT={default} >\n"


def _unit(name, command):
    text = f"[Service]\nType=oneshot\nRemainAfterExit=yes\nExecStart={command}\n[Install]\nWantedBy=multi-user.target\n"
    folder = "/etc/systemd/system"
    return {
        f"{folder}/{name}.service": text,
        f"{folder}/multi-user.target.wants/{name}.service": Path(f"../{name}.service"),
    }


def power_files(modes=SUPER_MODES):
    return {
        "/usr/sbin/nvpmodel": NVPMODEL,
        "/usr/bin/jetson_clocks": JETSON_CLOCKS,
        "/usr/sbin/nvfancontrol": NVFANCONTROL,
        "/etc/nvpmodel/modes.conf": mode_table(*modes),
        "/etc/nvpmodel.conf": Path("nvpmodel/modes.conf"),
        "/etc/nvpower/fan.conf": FAN_SETTINGS,
        "/etc/nvfancontrol.conf": Path("nvpower/fan.conf"),
        "/var/lib/nvpmodel/.keep": "",
        "/var/lib/nvfancontrol/.keep": "",
        **_unit("nvpmodel", "/usr/sbin/nvpmodel -f /etc/nvpmodel.conf"),
        **_unit("nvfancontrol", "/usr/sbin/nvfancontrol"),
    }


def add_power_tools(board, modes=SUPER_MODES):
    board.write(power_files(modes))
    board.root("systemctl daemon-reload && systemctl start nvpmodel nvfancontrol")


def offer_runtime(board):
    def build(folder):
        build_deb(folder, "nvidia-container-toolkit", "1.16.2-1", {"/usr/bin/nvidia-container-runtime": RUNTIME})
        build_deb(folder, "nvidia-container-runtime", "3.9.0-1", depends="nvidia-container-toolkit")
        for name in ("cuda", "cudnn"):
            build_deb(folder, f"nvidia-container-csv-{name}", "1-1")

    offer(board, build)


def add_firmware_tables(board):
    """On x86-64, jtop's service reads them."""
    folders = "/sys/devices/virtual /sys/devices/virtual/dmi/id"
    board.write({"/etc/systemd/system/jtop.service.d/stand-in.conf": f"[Service]\nTemporaryFileSystem={folders}\n"})
