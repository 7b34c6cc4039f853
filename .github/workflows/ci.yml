name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        node: [20, 24]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
      - run: bash .ci/run

  # The other Node tests drive GNU tools through /bin/sh; these need only Node, Rust, a C compiler, Python and git.
  portable:
    runs-on: ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        system: [macos-latest, windows-latest]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: npm start
      - run: cargo test --locked -p turnback-core
      - run: >-
          node --test tests/undo/scenarios.test.mjs tests/undo/large-scan.test.mjs tests/cli/portable.test.mjs
          tests/undo/shared-store.test.mjs tests/agents/hook.test.mjs
          tests/import/formats.test.mjs tests/library/diff.test.mjs
