# Builds Throng on three systems, and tests the engine there. scripts/test has the checks that need more than Rust.
name: build

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    steps:
      # Scenarios, shaders and pages of the manual are embedded, so they must be the same bytes on every system.
      - name: Keep line ends as they are
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - name: Install Rust
        run: |
          rustup toolchain install stable --profile minimal --no-self-update
          rustup default stable
      - name: Build
        run: cargo build --locked
      - name: Run a built-in scenario from another folder
        working-directory: ${{ runner.temp }}
        run: |
          "$GITHUB_WORKSPACE/target/debug/throng" run office --json | tee office.json
          grep -q '"remaining":0,' office.json
      - name: Test the engine
        run: cargo test --locked --no-default-features
