name: tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  pytest:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-latest
            python: "3.11"
            chrome: google-chrome
          - os: windows-latest
            python: "3.13"
            chrome: C:\Program Files\Google\Chrome\Application\chrome.exe
          - os: macos-latest
            python: "3.13"
            chrome: /Applications/Google Chrome.app/Contents/MacOS/Google Chrome
    name: pytest on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      # On Linux, PyPI's torch brings gigabytes of CUDA. On the other systems it has none.
      - if: runner.os == 'Linux'
        run: pip install torch==2.13.0 --index-url https://download.pytorch.org/whl/cpu
      - run: pip install torch==2.13.0 -e ".[train,cluster,test]"
      - run: pytest
        env:
          TOUCHE_CHROMIUM: ${{ matrix.chrome }}
          TOUCHE_NEEDS_BROWSER: "1"

  lint:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      # Pyright reads every library that the source imports.
      - run: pip install torch==2.13.0 --index-url https://download.pytorch.org/whl/cpu
      - run: pip install -e ".[train,cluster,test,lint]"
      - run: ruff check .
      - run: ruff format --check .
      - run: pyright
      - run: lint-imports

  docs:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install -e ".[docs]"
      - run: mkdocs build --strict
