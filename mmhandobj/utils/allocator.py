"""Makes glibc reuse freed memory.

By default it hands each large tensor back to the system, and the next step pays a page fault for
every 4 kB of it.
"""

import ctypes
import platform

_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4


def keep_frame_sized_blocks() -> None:
    """Makes glibc reuse blocks of up to 31 MB, by allocating and freeing one.

    glibc raises its mmap threshold to the largest block that was freed, up to 32 MB.
    """
    bytes(31 * 2**20)


def reuse_freed_memory() -> None:
    """Makes glibc reuse blocks of any size. Only commands call it: it affects the whole process."""
    if platform.libc_ver()[0] == 'glibc':
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_MAX, 0)
        mallopt(_M_TRIM_THRESHOLD, 2**30)
