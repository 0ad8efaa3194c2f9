# What G-Bots adds to the `muster` command.
version: 1
formats: {weights: 2}

commands:
  train:
    summary: Train the networks of G-Bots, and compare them with straight aim and the simulator
    details: |-
      The examples come from the physics, on random planet layouts. The comparison uses 20 other layouts.
      The defaults make the shipped weights.
    example: muster train --seed 2 --out mine.weights
    flags:
      - {name: seed, value: N, help: The seed of the examples and the first weights (default 1)}
      - {name: examples, value: N, help: How many throws to learn from (default 8000000)}
      - {name: out, value: FILE, help: "Where to write the weights, replacing only earlier ones (default g-bots.weights)"}
      - {name: judge, value: FILE, help: "Train nothing, and compare these weights"}
      - {name: cases, value: N, help: Targets and flights on each layout of the comparison (default 500)}
      - {name: json, help: Print JSON}
