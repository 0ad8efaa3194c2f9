"""Sends garbage to MUSTER_ENDPOINT as fast as it can, and reads no refusal."""

import os

import wire

socket = wire.connect(os.environ["MUSTER_ENDPOINT"])
while True:
    socket.send(b"\xc1")
