"""Keeps its own settings in its memory as they came, so that their order and their types reach the digest."""

import wire


def take_turn(config, memory, _turn):
    memory["settings"] = config["own_settings"]


wire.serve(take_turn)
