"""Runs a world that is written in Python. Users see only muster.World and the decorators of muster.declarations."""
