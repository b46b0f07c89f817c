# Builds, tests and packs the app on each desktop. It has not been run on GitHub yet.
name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  build:
    name: ${{ matrix.system }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: linux-x86_64, runner: ubuntu-24.04 }
          - { system: macos-arm64, runner: macos-15 }
          - { system: windows-x86_64, runner: windows-2025 }
    defaults:
      run:
        shell: bash
    env:
      PACKAGE: cellarium-${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - name: Install Rust
        run: |
          rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt
          rustup default 1.95
      - uses: Swatinem/rust-cache@v2

      - name: Lint, and test with a virtual display
        if: runner.os == 'Linux'
        run: .ci/run
        env:
          CHROMIUM: /usr/bin/google-chrome
      - name: Lint, and test what needs no display
        if: runner.os != 'Linux'
        run: |
          cargo clippy --locked --all-targets -- -D warnings
          cargo test --locked

      - name: Build
        run: cargo build --locked --release
      - name: Pack
        run: |
          mkdir -p "target/$PACKAGE" target/packages
          cp -R README.md CHANGELOG.md ARCHITECTURE.md LICENSE-* docs "target/$PACKAGE"
          cd target
          if [[ $RUNNER_OS == Windows ]]; then
            cp release/cellarium.exe "$PACKAGE"
            7z a "packages/$PACKAGE.zip" "$PACKAGE"
          else
            cp release/cellarium "$PACKAGE"
            tar -czf "packages/$PACKAGE.tar.gz" "$PACKAGE"
          fi
          "$PACKAGE/cellarium" run glider -n 4
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ env.PACKAGE }}
          path: target/packages/*
          if-no-files-found: error
