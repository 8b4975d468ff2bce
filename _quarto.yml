# `nbdev-docs` reads this through the link nbs/_quarto.yml, so paths start at nbs/.
project:
  type: website
  output-dir: _docs

filters: [links.lua]

format:
  html:
    theme: default
    html-math-method: mathml
    css: styles.css
    toc: true
    code-overflow: scroll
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
        contents: howto/*.ipynb
      - section: Reference
        contents: reference/*.ipynb
      - section: Source
        contents:
          - section: Internals
            contents: internals/*.ipynb
          - section: Interfaces
            contents: interfaces/*.ipynb
          - section: Evaluation
            contents: evaluation/*.ipynb
