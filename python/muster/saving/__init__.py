"""The parts of muster.state."""
