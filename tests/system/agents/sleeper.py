"""sleeper.py TICKS: only asks to be woken so much later."""

import sys

import wire

wire.serve(lambda _config, _memory, turn: {"wake": turn["tick"] + int(sys.argv[1])})
