version: 1
title: Signals and reservations, as demand rises
scenario: ../crossing/crossing.py  # which also holds where this file is installed
ticks: 1200  # five minutes
in_process: true
replications: 3

factors:
  policy: {path: settings.policy, levels: [signal, reservation]}
  demand: {path: settings.demand, levels: [150, 300, 450, 600]}

metrics: [mean_delay_s, arrived, longest_queue, collisions]
