# A version's tag makes a draft release with the apps attached. Started by hand, this only builds them.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  tests:
    if: github.event_name == 'push'
    uses: ./.github/workflows/tests.yml

  app:
    strategy:
      fail-fast: false
      matrix:
        # Ubuntu's version is fixed, because the app will not start on an older glibc than its builder's.
        os: [ubuntu-24.04, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: pip install ".[desktop]"
      - run: python desktop/build.py
      - run: python desktop/smoke.py dist/Touche
      - uses: actions/upload-artifact@v6
        with:
          name: app-${{ matrix.os }}
          path: dist/touche-*
          if-no-files-found: error

  draft:
    if: github.event_name == 'push'
    needs: [tests, app]
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: app-*
          path: apps
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" apps/* --draft --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
