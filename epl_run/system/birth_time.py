"""When a file was created, which `os.stat` does not tell on Linux."""

import os
import struct
import sys

# From <linux/stat.h> and <fcntl.h>.
_AT_FDCWD = -100
_AT_SYMLINK_NOFOLLOW = 0x100
_STATX_BTIME = 0x800
_STATX_BYTES = 256
_MASK_AND_BIRTH = "=I76xqI"  # which fields were filled in, and then the seconds and nanoseconds


def birth_ns(path: str) -> int | None:
    """Return None if there is no such file, or its file system does not keep the time."""
    if sys.platform == "darwin":
        try:
            return int(os.lstat(path).st_birthtime * 1e9)
        except OSError:
            return None

    import ctypes  # slow to import, and most passes never ask

    statx = getattr(ctypes.CDLL(None), "statx", None)
    answer = ctypes.create_string_buffer(_STATX_BYTES)
    if statx is None or statx(_AT_FDCWD, os.fsencode(path), _AT_SYMLINK_NOFOLLOW, _STATX_BTIME, answer) != 0:
        return None
    mask, seconds, nanoseconds = struct.unpack_from(_MASK_AND_BIRTH, answer)
    if not mask & _STATX_BTIME:
        return None
    return int(seconds * 1_000_000_000 + nanoseconds)
