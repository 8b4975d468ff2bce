# Publishing needs the repository's Pages source set to "GitHub Actions".
name: Test and publish
on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - run: bash .ci/run
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _docs

  # The oldest and the newest Python that every requirement has wheels for. The peers have none for some of these.
  platforms:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        python: ["3.11", "3.14"]
        exclude:
          - {os: ubuntu-latest, python: "3.11"}
    runs-on: ${{ matrix.os }}
    env:
      # Windows with the oldest Python keeps its legacy encoding, as most users' machines do.
      PYTHONUTF8: ${{ matrix.os == 'windows-latest' && matrix.python == '3.11' && '0' || '1' }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - run: pip install -e ".[dev]"
      - run: pytest -q -n auto --dist worksteal

  publish:
    if: github.event_name == 'push'
    needs: [test, platforms]
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
