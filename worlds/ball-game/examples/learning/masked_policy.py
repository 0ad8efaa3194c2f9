"""An actor and a critic for PPO, of which the actor never picks an action that the mask forbids."""

# mypy: allow-subclassing-any

import numpy as np
import torch
from numpy.typing import NDArray
from stable_baselines3.common.policies import ActorCriticPolicy
from stable_baselines3.common.torch_layers import MlpExtractor
from stable_baselines3.common.type_aliases import Schedule

from features import CHOICES

WIDTHS = [64, 64]


class MaskedNetworks(MlpExtractor):
    """Its actor goes all the way to the logits, since it alone still has the mask in the features."""

    def __init__(self, features_dim: int) -> None:
        super().__init__(features_dim, WIDTHS, torch.nn.ReLU, "cpu")
        self.logits = torch.nn.Linear(WIDTHS[-1], CHOICES)

    def forward_actor(self, features: torch.Tensor) -> torch.Tensor:
        logits: torch.Tensor = self.logits(self.policy_net(features))
        return logits.masked_fill(features[:, :CHOICES] == 0, -1e9)


class MaskedPolicy(ActorCriticPolicy):
    mlp_extractor: MaskedNetworks

    def _build_mlp_extractor(self) -> None:
        self.mlp_extractor = MaskedNetworks(self.features_dim)

    def _build(self, lr_schedule: Schedule) -> None:
        super()._build(lr_schedule)
        self.action_net = torch.nn.Identity()
        self.init_weights(self.mlp_extractor.logits, gain=0.01)  # at first all allowed actions are about as likely

    def actor_layers(self) -> list[NDArray[np.float32]]:
        """As `Actor` reads them."""
        layers = [*self.mlp_extractor.policy_net[::2], self.mlp_extractor.logits]
        return [torch.vstack([layer.weight.T, layer.bias]).numpy(force=True) for layer in layers]
