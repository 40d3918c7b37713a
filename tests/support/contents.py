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


def unlisted(difference, left):
    """The lines that are about nothing that was listed as left, nor about a folder above such a thing."""
    paths = {line: line.split(" ")[0] for line in difference}
    return sorted(
        line
        for line, path in paths.items()
        if not any(f"{path}/".startswith(f"{each}/") or each.startswith(f"{path}/") for each in left)
    )
