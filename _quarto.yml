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
    lightbox: true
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
      # The pages named come first, and any other follows by itself. Quarto finds the folder by the `/*`.
      - section: How to
        contents:
          - howto/spreadsheet.ipynb
          - howto/documents.ipynb
          - howto/overview.ipynb
          - howto/steering.ipynb
          - auto: howto/*()!(spreadsheet|documents|overview|steering).ipynb
      - section: Reference
        contents:
          - reference/results.ipynb
          - auto: reference/*()!(results|contributing).ipynb
          - reference/contributing.ipynb
      # In the order of the imports, as tests/test_site.py checks.
      - section: Source
        contents:
          - source/package.ipynb
          - source/interpreter.ipynb
          - source/flattening.ipynb
          - source/compiled.ipynb
          - source/storage.ipynb
          - source/documents.ipynb
          - source/characters.ipynb
          - source/hashing.ipynb
          - source/parallel.ipynb
          - source/examples.ipynb
          - {section: languages, contents: source/languages/**}
          - {section: candidates, contents: source/candidates/*.ipynb}
          - {section: opinions, contents: source/opinions/**}
          - source/batches.ipynb
          - {section: corpus, contents: source/corpus/*.ipynb}
          - {section: gains, contents: source/gains/*.ipynb}
          - source/programs.ipynb
          - {section: solver, contents: source/solver/*.ipynb}
          - {section: learned, contents: source/learned/*.ipynb}
          - {section: selection, contents: source/selection/*.ipynb}
          - {section: training, contents: source/training/*.ipynb}
          - {section: display, contents: source/display/*.ipynb}
          - source/results.ipynb
          - source/extractor.ipynb
          - {section: collection, contents: source/collection/*.ipynb}
          - {section: report, contents: source/report/*.ipynb}
          - {section: files, contents: source/files/**}
          - source/vectorizer.ipynb
          - source/distributed.ipynb
          - {section: benchmarks, contents: source/benchmarks/*.ipynb}
          - {section: evaluation, contents: source/evaluation/*.ipynb}
          - source/experiments.ipynb
          - source/findings.ipynb
          - {section: cli, contents: source/cli/*.ipynb}
          - source/main.ipynb
          - {section: maintenance, contents: source/maintenance/*.ipynb}
          - source/illustrations.ipynb
