# A study file, and what a study keeps in its folder; docs/studies.md explains them.
version: 1
c_prefix: written_

enums:
  design: [factorial, central-composite, latin-hypercube]

concepts:
  level:
    doc: A level in its long form.
    fields:
      label: {type: string, min: 1, max: 200}
      value: {type: any, optional: true, doc: For the factor's paths.}
      set: {type: any, optional: true, doc: A map from dotted paths to values.}

  factor:
    fields:
      path: {type: any, optional: true, doc: One dotted path or a list of them. The default is the factor's name.}
      range: {type: list, of: {type: real, min: -1.0e+12, max: 1.0e+12}, min: 2, max: 2, optional: true}
      integer: {type: bool, default: false}
      steps: {type: int, min: 2, max: 1000, optional: true, doc: Values of a range in a factorial design.}
      levels: {type: list, of: any, min: 1, max: 1000, optional: true}

  study:
    fields:
      version: {type: int, min: 1, max: 1}
      title: {type: string, max: 200, optional: true}
      scenario: {type: string, min: 1, max: 4096}
      seed: {type: int, default: 1}
      ticks: {type: int, min: 1, max: 1.0e+12}
      set: {type: any, default: {}}
      in_process: {type: bool, default: false}
      design: {type: design, default: factorial}
      centre_runs: {type: int, min: 0, max: 1000, optional: true}
      axial: {type: real, min: 0.1, max: 10, optional: true}
      samples: {type: int, min: 2, max: 10000, optional: true}
      replications: {type: int, min: 1, max: 10000, default: 1}
      factors: any
      metrics: {type: list, of: {type: string, min: 1, max: 200}, min: 1, max: 32}
      models: {type: any, optional: true, doc: A map from names to terms.}

  manifest:
    doc: study.json, which ties a folder to one study.
    fields:
      version: int
      muster: string
      seed: int
      ticks: int
      replications: int
      points: {type: list, of: string, doc: The fingerprint of each design point's scenario.}

  source:
    doc: A file that stored runs were made with.
    fields:
      file: {type: string, doc: "From $ORIGIN, which is the study file's folder, or from $HOME or $MUSTER."}
      digest: {type: string, optional: true, doc: Of its content. A file that the runs write has none.}
      shipped: {type: bool, default: false, doc: It is a part of Muster.}
      was: {type: string, optional: true, doc: "Of one outside the project, which a move may leave behind."}
      variable: {type: string, optional: true, doc: "A search path that led to it, such as PYTHONPATH."}
      sought: {type: string, optional: true, doc: What was sought there.}

  sources:
    doc: sources.json, which version 1 lacks.
    fields:
      version: int
      files: {type: list, of: source, doc: In the order of their names.}
      absent: {type: list, of: string, default: [], doc: Where an import looked and found nothing; spelt like a file.}

  result:
    doc: runs/N.json.
    fields:
      version: int
      muster: string
      run: int
      seed: int
      error: {type: string, optional: true, doc: Why the run is no data.}
      ticks: {type: int, default: 0}
      digest: {type: string, default: ""}
      metrics: {type: any, default: {}}
      ill_typed: {type: string, optional: true, doc: "The first message that the ontology refused, if there was any."}
      calls: {type: int, optional: true, doc: "The outside calls that it made, if any. It then need not come out the same again."}
