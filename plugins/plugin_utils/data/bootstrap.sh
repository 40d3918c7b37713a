# shellcheck shell=sh
# What runs on a board before any module can. The controller appends one call: probe, open_inbox, unpack or remove.
# A copy of the private interpreter is <place>/<name>/python, where the name comes from the archive's hash.

ROOTS_PLACE=/usr/local/lib/edgeml-jetson-python
UPLOAD=edgeml-jetson-upload
VERSION='import sys; print("edgeml-jetson version %d.%d" % sys.version_info[:2])'
# What Ansible's modules and ours load. Importing it also leaves bytecode for users who cannot write here.
IMPORTS='import base64, ctypes, dataclasses, datetime, fcntl, grp, hashlib, inspect, json, locale, pathlib, pkgutil
import platform, pwd, runpy, select, selectors, shlex, shutil, subprocess, tarfile, tempfile, traceback, typing, zipfile, zlib'

tell() {
    printf '\nedgeml-jetson %s %s\n' "$1" "$2"
}

# For root and for any other user, the usual place and then the one for when that will not do.
places() {
    if [ "$1" = 0 ]; then echo "$ROOTS_PLACE"; else
        case $HOME in '' | *[!A-Za-z0-9/._-]*) ;; *) echo "$HOME/.cache/edgeml-jetson-python" ;; esac
    fi
    echo "/var/tmp/edgeml-jetson-python-$1"
}

# Whether only root can change what this absolute path leads to, as it is spelled and with its links resolved.
is_out_of_users_reach() (
    case $1 in /*) ;; *) exit 1 ;; esac
    spelled=$1 real=$(readlink -f "$1")
    set --
    for part in "$spelled" "$real"; do
        while [ -n "$part" ]; do
            set -- "$@" "$part"
            part=${part%/*}
        done
    done
    [ -z "$(find "$@" -maxdepth 0 \( ! -uid 0 -o ! -type l ! -perm -1000 \( -perm -002 -o -perm -020 ! -gid 0 \) \) 2>/dev/null)" ]
)

is_writable_only_by() {
    case $1:$2 in 0:"$ROOTS_PLACE") is_out_of_users_reach "$2" || return ;; esac
    [ -n "$(find "$2" -maxdepth 0 -type d -uid "$1" ! -perm /022 2>/dev/null)" ]
}

has_room() {
    [ "$(df -Pk "$1" | { read -r _ && read -r _ _ _ free _ && echo "$free"; })" -ge "$2" ]
}

fingerprint() {
    (cd "$1" && find python -name __pycache__ -prune -o -type d -printf '%p %U %m\n' -o -printf '%p %U %m %s %Ts %l\n') |
        LC_ALL=C sort | sha256sum
}

start() {
    "$1/python/bin/python3" -I -c "$VERSION
$IMPORTS
sys.exit(sys.version_info < tuple(map(int, '$minimum'.split('.'))) and 'it is older than $minimum')"
}

is_sound() {
    [ -f "$1/fingerprint" ] && [ "$(fingerprint "$1")" = "$(cat "$1/fingerprint")" ] && start "$1" >/dev/null 2>&1
}

is_jetson() {
    [ -e /etc/nv_tegra_release ] || grep -qs tegra /sys/firmware/devicetree/base/compatible /proc/device-tree/compatible ||
        grep -qs '^Package: nvidia-l4t-core$' /var/lib/dpkg/status
}

# Arguments: the oldest version that will do, the copy's name, how Ansible comes by its Python, and the commands
# that Ansible would choose among.
probe() {
    minimum=$1 name=$2 way=$3
    shift 3
    set -f
    tell login "$(id -un 2>/dev/null || id -u)"
    is_jetson && tell jetson yes
    for python; do
        case $python in \~/*) python=$HOME/${python#??} ;; esac
        path=$(command -v "${python%% *}") || continue
        # Root will run it, and a login's PATH begins with the user's own environment.
        if [ "$way" != named ] && [ "${path%/*}" != /usr/bin ] && ! is_out_of_users_reach "$path"; then
            tell passed_over "$path"
            path=$(PATH=/usr/bin command -v "${python##*/}") || continue
            python=$path
        fi
        case $path in /usr/bin/python3.*) [ "$(readlink -f "$path")" = "$(readlink -f /usr/bin/python3)" ] && path=${path%.*} ;; esac
        tell python "$path"
        # shellcheck disable=SC2086 # It may be several words, such as "/usr/bin/env python3".
        version=$($python -c "$VERSION" 2>/dev/null) || break
        version=${version##* }
        tell version "$version"
        [ "$(printf '%s\n' "$minimum" "$version" | sort -t. -k1,1n -k2,2n | head -n1)" = "$minimum" ] && return
        break
    done
    tell machine "$(uname -m)"
    for owner in 0 "$(id -u)"; do
        for place in $(places "$owner"); do
            if is_writable_only_by "$owner" "$place" && is_sound "$place/$name"; then
                tell copy "$place/$name"
                tell owner "$owner"
                return
            fi
        done
    done
}

# Argument: the archive's size in KiB. Not in the home, which may be full.
open_inbox() {
    find /var/tmp /tmp -maxdepth 1 -name "$UPLOAD.*" -uid "$(id -u)" -mmin +60 -delete 2>/dev/null
    for folder in /var/tmp /tmp; do
        has_room "$folder" "$1" && inbox=$(mktemp "$folder/$UPLOAD.XXXXXXXX") && tell inbox "$inbox" && return
    done
}

why_unfit() {
    [ "$place" != "$ROOTS_PLACE" ] || is_out_of_users_reach "${place%/*}" || { echo "is below a folder that a user can write to"; return; }
    mkdir -p "$place" 2>/dev/null && [ -w "$place" ] || { echo "cannot be written to"; return; }
    is_writable_only_by "$(id -u)" "$place" || { echo "is a link, or another user can write to it"; return; }
    trial=$(mktemp "$place/trial.XXXXXXXX" 2>/dev/null) || { echo "is full or read-only"; return; }
    chmod +x "$trial"
    "$trial" 2>/dev/null || echo "is mounted noexec"
    rm -f "$trial"
}

# The archive is checked after it has left the inbox, where the login user could still swap it.
fill() {
    work=$place/unfinished
    mkdir "$work" && (umask 077 && dd if="$inbox" iflag=nofollow,nonblock of="$work/archive" bs=1M status=none) || return
    [ "$(sha256sum <"$work/archive")" = "$sha256  -" ] || { echo "it was damaged on its way; run again"; return 1; }
    tar -xf "$work/archive" -C "$work" --no-same-owner --no-same-permissions --warning=no-timestamp python &&
        rm "$work/archive" && chmod -R u+rwX,go+rX,go-w,a-s "$work" && start "$work" >/dev/null &&
        fingerprint "$work" >"$work/fingerprint" && sync -f "$work" && rm -rf "${place:?}/$name" && mv "$work" "$place/$name"
}

# Arguments: the oldest version, the copy's name, the file that was sent, its hash, and the KiB that unpacking takes.
unpack() {
    minimum=$1 name=$2 inbox=$3 sha256=$4
    umask 022
    PATH=/usr/sbin:/usr/bin:/sbin:/bin # sudo may have kept the login's.
    trap 'rm -f "$inbox"' EXIT
    for place in $(places "$(id -u)"); do
        reason=$(why_unfit)
        [ -z "$reason" ] || { tell unfit "$place $reason"; continue; }
        exec 9<"$place"
        flock -w 600 9 || { tell problem "another run has held $place for ten minutes"; return; }
        rm -rf "$place/unfinished"
        if ! is_sound "$place/$name"; then
            has_room "$place" "$5" || { tell unfit "$place has less than $(($5 / 1024)) MiB free"; continue; }
            if ! said=$(fill 2>&1); then
                rm -rf "$place/unfinished"
                tell problem "$(echo "$said" | tail -n3 | tr '\n' ' ')"
                return
            fi
            tell made yes
        fi
        tell copy "$place/$name"
        return
    done
}

# Argument: look or act. Whatever else is in a place stays.
remove() {
    PATH=/usr/sbin:/usr/bin:/sbin:/bin
    for place in $(places "$(id -u)"); do
        is_writable_only_by "$(id -u)" "$place" || continue
        for copy in "$place"/*; do
            echo "${copy##*/}" | grep -Eqx '[0-9a-f]{16}|unfinished|trial\..{8}' || continue
            tell gone "$copy"
            [ "$1" = look ] || rm -rf --one-file-system "$copy" || exit
        done
        [ "$1" = look ] || rmdir "$place" 2>/dev/null
    done
}
