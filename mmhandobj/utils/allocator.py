"""Makes glibc reuse freed memory.

By default it hands each large tensor back to the system, and the next step pays a page fault for
every 4 kB of it.
"""

import ctypes
import platform

_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4


def keep_frame_sized_blocks() -> None:
    """glibc keeps blocks up to the largest that it has seen freed, if that is under 32 MB."""
    bytes(31 * 2**20)


def reuse_freed_memory() -> None:
    """Blocks of any size. It is a setting of the whole process, so only commands make it."""
    if platform.libc_ver()[0] == 'glibc':
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_MAX, 0)
        mallopt(_M_TRIM_THRESHOLD, 2**30)
