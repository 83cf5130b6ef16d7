name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version-file: .python-version
          cache: pip
          cache-dependency-path: envs/requirements.txt
      - run: sudo apt-get update && sudo apt-get install -y --no-install-recommends texlive-latex-recommended
      - run: make lint
      - run: make test

  lite:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 15
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version-file: .python-version
      - run: pip install ./envs/lite
      - run: affront score --post "You stupid idiot" | grep ,OFF,
