"""Gymnasium environments. Importing this registers their ids."""

import gymnasium

gymnasium.register("muster/Flock-v0", "muster.gym.flock:FlockEnv")
gymnasium.register("muster/BallGame-v0", "muster.gym.ball_game:BallGameEnv")
