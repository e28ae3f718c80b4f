name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    name: ${{ matrix.os }}, Godot ${{ matrix.godot }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2025, macos-15]
        godot: ["4.5", "4.6", "4.7"]
    defaults:
      run:
        shell: bash
    env:
      # The tasks install the newest official patch release of this version.
      GDEXTEST_GODOT_VERSION: ${{ matrix.godot }}
      GDEXTEST_GODOT_SOURCE: official
      # The tests and examples that need godot-cpp build against it.
      GODOT_CPP: ${{ github.workspace }}/godot-cpp
    steps:
      - uses: actions/checkout@v5
        with:
          path: gdextest
          persist-credentials: false
      - uses: actions/checkout@v5
        with:
          repository: godotengine/godot-cpp
          ref: "4.5"
          path: godot-cpp
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: dtolnay/rust-toolchain@stable
        with:
          components: llvm-tools
      - uses: Swatinem/rust-cache@v2
        with:
          workspaces: gdextest
          cache-on-failure: true
      - run: cargo xtask test
        working-directory: gdextest
      - run: cargo xtask examples
        if: ${{ !cancelled() }}
        working-directory: gdextest
