# A world in which learners add to their totals; see tally.c.
version: 1
c_prefix: tally_

concepts:
  settings:
    fields:
      lifespan: {type: int, default: 0, doc: An agent is removed once its total reaches this.}
      out_at: {type: int, default: 0, doc: An agent is out once its total reaches this.}
      moves_every: {type: int, default: 1, doc: Agents wait unless the ticks played are a multiple of this.}
      end_at: {type: int, default: 0, doc: In ticks.}
      divisor: {type: real, default: 1, doc: Of the total in an observation.}
      width: {type: int, default: 2, live: true, doc: Of an adder's observation.}

  state:
    fields:
      ticks: int
      totals: {type: list, of: real}
