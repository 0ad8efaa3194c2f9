"""Wolves and sheep that can learn where to go. Each sees the eight cells around it, and earns 1 for a tick alive."""

import muster
from wolf_sheep import Pasture

WAYS = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy]


class LearningPasture(Pasture):
    def learner_spaces(self, role: str) -> muster.Spaces:
        return muster.Spaces(observation=1 + 3 * len(WAYS), choices=len(WAYS), bound=1)

    def observe(self, body: muster.Body) -> list[float]:
        """Its energy, and for each way whether there is grass, a sheep and a wolf."""
        seen = [body.energy / (4 * self.settings.wolf_gain)]
        for cell in self.cells_ahead(body):
            roles = [other.role for other in self.grid.at(cell)] if cell else []
            seen += [cell is not None and self.regrowth[cell] == 0, "sheep" in roles, "wolf" in roles]
        return seen

    def mask(self, body: muster.Body) -> list[bool]:
        return [cell is not None for cell in self.cells_ahead(body)]

    def act(self, body: muster.Body, action: int) -> None:
        self.go(body, self.cells_ahead(body)[action] or body.position)

    def reward(self, body: muster.Body) -> float:
        return 0 if body.is_removed else 1

    def state(self) -> list[float]:
        return [count / self.settings.side**2 for count in self.metrics().values()]

    def cells_ahead(self, body: muster.Body) -> list[tuple[int, int] | None]:
        """The cell that each way leads to, or None beyond the edge."""
        (x, y), inside = body.position, range(self.settings.side)
        return [(x + dx, y + dy) if x + dx in inside and y + dy in inside else None for dx, dy in WAYS]
