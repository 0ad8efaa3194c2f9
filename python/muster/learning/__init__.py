"""Reinforcement learning in any world that declares a learning interface."""
