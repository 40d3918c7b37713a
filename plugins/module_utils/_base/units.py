"""The sizes that disks and memory are counted in."""

MIB = 1 << 20
GIB = 1 << 30
