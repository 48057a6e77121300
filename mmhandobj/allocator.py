"""Makes glibc reuse freed memory.

By default it hands each large tensor back to the system, and the next step pays a page fault for
every 4 kB of it. It is a setting of the whole process, so commands make it and imports do not.
"""

import ctypes
import platform

_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4


def reuse_freed_memory() -> None:
    if platform.libc_ver()[0] == 'glibc':
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_MAX, 0)
        mallopt(_M_TRIM_THRESHOLD, 2**30)
