"""The three classic models in Mesa, with the rules, the settings and the metrics of examples/models."""

import mesa
import numpy as np
from mesa.discrete_space import CellAgent, OrthogonalMooreGrid
from mesa.experimental.continuous_space import ContinuousSpace, ContinuousSpaceAgent


class Resident(CellAgent):
    def __init__(self, model, cell, team):
        super().__init__(model)
        self.cell, self.team = cell, team

    def step(self):
        town, alike = self.model, 0
        for other in self.cell.get_neighborhood(radius=town.radius).agents:
            if other.team == self.team:
                alike += 1
        if alike < town.wanted:
            self.cell = town.grid.select_random_empty_cell()
            town.happy -= 1


class Town(mesa.Model):
    def __init__(self, seed, side=40, residents=1000, radius=1, wanted=3):
        super().__init__(seed=seed)
        self.radius, self.wanted, self.happy = radius, wanted, 0
        self.grid = OrthogonalMooreGrid((side, side), capacity=1, random=self.random)
        for number, cell in enumerate(self.random.sample(self.grid.all_cells.cells, residents)):
            Resident(self, cell, number % 2)

    def step(self):
        self.happy = len(self.agents)
        self.agents.shuffle_do("step")

    def metrics(self):
        return {"happy": self.happy}


class Bird(ContinuousSpaceAgent):
    def __init__(self, model, position, velocity):
        super().__init__(model.space, model)
        self.position, self.velocity = position, velocity

    def step(self):
        near, distances = self.get_neighbors_in_radius(radius=self.model.sight)
        if near:
            offsets = self.space.calculate_difference_vector(self.position, agents=near)
            steering = 0.03 * offsets.sum(axis=0) - 0.015 * offsets[distances < 1].sum(axis=0)
            steering += 0.05 * np.asarray([other.velocity for other in near]).sum(axis=0)
            self.velocity += steering / len(near)
            self.velocity /= np.linalg.norm(self.velocity)
        self.position += self.velocity


class Sky(mesa.Model):
    def __init__(self, seed, side=100, birds=200, sight=5):
        super().__init__(seed=seed)
        self.sight = sight
        self.space = ContinuousSpace([[0, side], [0, side]], torus=True, random=self.random, n_agents=birds)
        for position, way in zip(self.rng.random((birds, 2)) * side, self.rng.normal(size=(birds, 2)), strict=True):
            Bird(self, position, way / np.linalg.norm(way))

    def step(self):
        self.agents.shuffle_do("step")

    def metrics(self):
        return {"order": float(np.linalg.norm(np.mean([bird.velocity for bird in self.agents], axis=0)))}


class Animal(CellAgent):
    def __init__(self, model, cell, energy):
        super().__init__(model)
        self.cell, self.energy = cell, energy

    def step(self):
        self.cell = self.cell.neighborhood.select_random_cell()
        self.energy += self.eat() - 1
        if self.energy < self.least_energy:
            self.remove()
        elif self.random.random() < self.model.breeding[type(self)]:
            self.energy /= 2
            type(self)(self.model, self.cell, self.energy)


class Sheep(Animal):
    gain, least_energy = 5, 1

    def eat(self):
        waiting, place = self.model.waiting, self.cell.coordinate
        if waiting[place] > 0:
            return 0
        waiting[place] = self.model.regrowth
        return self.gain


class Wolf(Animal):
    gain, least_energy = 13, 0

    def eat(self):
        prey = [other for other in self.cell.agents if type(other) is Sheep]
        if not prey:
            return 0
        self.random.choice(prey).remove()
        return self.gain


class Pasture(mesa.Model):
    """The grass is an array, as in Muster's example. That is faster than an agent in each cell, as in Mesa's."""

    def __init__(self, seed, side=25, sheep=60, wolves=40, regrowth=20, sheep_breeding=0.2, wolf_breeding=0.1):
        super().__init__(seed=seed)
        self.regrowth, self.breeding = regrowth, {Sheep: sheep_breeding, Wolf: wolf_breeding}
        self.grid = OrthogonalMooreGrid((side, side), random=self.random)
        self.waiting = self.rng.integers(1, regrowth + 1, (side, side)) * self.rng.integers(0, 2, (side, side))
        for kind, count in ((Sheep, sheep), (Wolf, wolves)):
            for cell in self.random.choices(self.grid.all_cells.cells, k=count):
                kind(self, cell, self.random.randint(1, 2 * kind.gain))

    def step(self):
        self.agents_by_type[Sheep].shuffle_do("step")
        self.agents_by_type[Wolf].shuffle_do("step")
        self.waiting -= self.waiting > 0

    def metrics(self):
        sheep, wolves = (len(self.agents_by_type[kind]) for kind in (Sheep, Wolf))
        return {"sheep": sheep, "wolves": wolves, "grass": int(np.count_nonzero(self.waiting == 0))}
