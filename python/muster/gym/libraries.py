"""The two libraries with which an episode joins its run. The `python3` on a PATH is often not the one that has them."""

import sys

try:
    import msgpack
    import zmq
except ModuleNotFoundError as missing:
    raise ModuleNotFoundError(
        f"{sys.executable} has no {missing.name}: install pyzmq and msgpack for it "
        "(on Debian, python3-zmq and python3-msgpack, which are for /usr/bin/python3)",
        name=missing.name,
    ) from None

__all__ = ["msgpack", "zmq"]
