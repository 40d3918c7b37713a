"""What a board's disk holds, to compare two boards or two moments."""

# By contents and not by times. Left out is what a login, Ansible, apt's lists and the tests themselves leave.
_CONTENTS = r"""
skip() {
    find / \( -path /proc -o -path /sys -o -path /dev -o -path /run -o -path /var/log -o -path /var/lib/systemd \
      -o -path /tmp -o -path /var/tmp -o -path /var/lib/sudo -o -path /var/cache -o -path /var/lib/apt/lists \
      -o -path /srv/modules -o -path /var/lib/nvfancontrol \
      -o -name .ansible -o -name __pycache__ -o -name .sudo_as_admin_successful -o -path '/etc/*-' \
      -o -path '/var/lib/dpkg/*-old' \) -prune -o "$@"
}
skip -printf '%p %m %u:%g %l\n'
skip -type f \( -path '/etc/*' -o -path '/var/lib/*' -o -path '/home/*' \) -size -2000 -exec md5sum {} + |
    sed -E 's/^(\S+)  (.*)/\2 \1/'
"""


def contents(board):
    return set(board.root(_CONTENTS).stdout.splitlines())


def is_listed(path, left):
    """It is something that was listed as left, lies in it, or is a folder above it."""
    return any(f"{path}/".startswith(f"{each}/") or each.startswith(f"{path}/") for each in left)


def unlisted(difference, left):
    return sorted(line for line in difference if not is_listed(line.split(" ")[0], left))
