# `nbdev-docs` reads this through the link nbs/_quarto.yml, so paths start at nbs/.
project:
  type: website
  output-dir: _docs

filters: [site.lua]

format:
  html:
    theme: default
    html-math-method: mathml
    css: styles.css
    toc: true
    tbl-colwidths: false
    code-overflow: wrap
    grid:
      body-width: 940px

website:
  title: facloc-kw
  page-navigation: true
  sidebar:
    style: docked
    search: true
    collapse-level: 2
    contents:
      - text: Overview
        href: index.ipynb
      - getting_started_ja.ipynb
      - section: Tutorial
        contents: tutorial/*.ipynb
      - section: How to
        contents:
          - howto/spreadsheet.ipynb
          - howto/corpus.ipynb
          - howto/steering.ipynb
          - howto/training.ipynb
          - howto/gain.ipynb
          - howto/evaluate.ipynb
          - howto/publish.ipynb
          - howto/scale.ipynb
      - section: Reference
        contents:
          - reference/results.ipynb
          - reference/api.ipynb
          - reference/cli.ipynb
          - reference/differences.ipynb
          - reference/contributing.ipynb
      - section: Source
        contents:
          - section: Internals
            contents: internals/*.ipynb
          - section: Interfaces
            contents: interfaces/*.ipynb
          - section: Evaluation
            contents: evaluation/*.ipynb
