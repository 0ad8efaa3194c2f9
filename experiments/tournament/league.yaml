# A league file, and what a tournament keeps in its folder; docs/tournaments.md explains them.
version: 1
c_prefix: league_

concepts:
  budget:
    doc: What one entrant may use in one match.
    fields:
      cpu_s: {type: real, min: 0.01, max: 1.0e+6, default: 60}
      memory_mb: {type: real, min: 1, max: 1.0e+7, default: 1024}
      wall_s: {type: real, min: 0.01, max: 1.0e+6, default: 180}

  entrant:
    fields:
      command: {type: list, of: {type: string, max: 4096}, min: 1, max: 256, optional: true}
      folder: {type: string, min: 1, max: 4096, optional: true, doc: The default is the entrant's name.}
      settings: {type: any, optional: true}

  spec:
    fields:
      version: {type: int, min: 1, max: 1}
      title: {type: string, max: 200, optional: true}
      scenario: {type: string, min: 1, max: 4096}
      sides: {type: list, of: name, min: 2, max: 2}
      seed: {type: int, min: -9.0e+18, max: 9.0e+18, default: 1}
      seeds: {type: int, min: 1, max: 10000, default: 1}
      ticks: {type: int, min: 1, max: 1.0e+12, optional: true}
      set: {type: any, default: {}}
      mail_between_sides: {type: bool, default: false}
      in_process: {type: bool, default: false}
      budget: {type: budget, default: {}}
      entrants: {type: any, doc: "A map from names, which are any text, to entrants."}

  manifest:
    doc: tournament.json, which marks the folder.
    fields:
      version: int

  source:
    doc: A file that a match was played with, outside the sandboxes.
    fields:
      file: {type: string, doc: "From $ORIGIN, which is the league file's folder, or from $HOME or $MUSTER."}
      digest: string

  side:
    doc: How one side of a match did.
    fields:
      won: {type: bool, default: false}
      score: {type: real, optional: true}
      forfeit: {type: string, optional: true, doc: Its cause.}
      warning: {type: string, optional: true, doc: Its first dropped mail or refused report.}
      cpu_s: {type: real, optional: true}

  result:
    doc: Of one match, in results/.
    fields:
      version: int
      fingerprint: {type: string, doc: "Of its scenario, its seed and its two entrants."}
      sources: {type: list, of: source, default: []}
      error: {type: string, optional: true, doc: Why the match has no result.}
      ticks: {type: int, default: 0}
      digest: {type: string, optional: true, doc: A match that could not begin has none.}
      first: side
      second: side
