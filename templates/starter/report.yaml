# yaml-language-server: $schema=reprise.schema.json
version: 1
title: How much does a small group lose?
template: report.md          # the page; without one, claims and tables make it
seed: 1

params:                      # change one with: reprise build report.yaml --set d=200
  d: 50

experiments:
  shares:                    # gives the tables `shares` and `shares_runs`
    kind: sgd
    sweep:                   # each combination is a cell, and each axis a column
      p: {from: 0, to: 1, step: 0.125}
    runs: 20
    dim: d
    steps: 500
    stepsize: 0.1 / trace    # a number may be a formula
    target: small            # whose risk is measured
    groups:                  # a vector is a formula in i, from 1 to dim
      small: {share: p,     spectrum: i^-2, optimum: 1 / i, noise: 0.5}
      large: {share: 1 - p, spectrum: i^-2, optimum: 2 / i, noise: 0.5}

  # For a study of your own, put its scripts here instead, and build with --allow-commands.
  # fit:
  #   kind: script
  #   run: [Rscript, fit.R]
  #   inputs: [data/raw.csv, helpers.R]          # what it reads
  #   outputs: [output/model.rds]                # what later scripts or the page need
  #   results: [output/coefs.csv]                # gives the table `fit_coefs`
  # plot:
  #   kind: script
  #   run: [python3, plot.py]
  #   needs: [{step: fit, folder: .}]            # fit's outputs and results, where fit wrote them
  #   outputs: [figures/]                        # the page shows ![A caption](figures/fit.png)

claims:
  share-helps:               # holds if `holds` is 1 in every row
    says: Up to one half, each rise in the group's share lowers its risk.
    query: |
      SELECT a.p, b.p AS next_p, b.exact_risk < a.exact_risk AS holds
      FROM shares a JOIN shares b ON b.p = a.p + 0.125
      WHERE b.p <= 0.5
