name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  CARGO_TARGET_DIR: ${{ github.workspace }}/target

defaults:
  run:
    shell: bash

jobs:
  web:
    runs-on: ubuntu-24.04
    container: rust:1.95-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: CARGO_TARGET_DIR=$PWD/target ./dev web
      - uses: actions/upload-artifact@v4
        with:
          name: players
          path: target/debug/players

  package:
    needs: web
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, macos-15-intel, windows-2022]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: rustup default 1.95
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y libwebkit2gtk-4.1-dev libudev-dev libasound2-dev
      - run: cargo build --release --locked -p weft-cli -p weft-desktop -p weft-player -p weft-relay
      - uses: actions/download-artifact@v4
        with:
          name: players
          path: target/release/players
      - name: Export the example, and win it
        env:
          WEFT_NETWORK: loopback
        run: |
          cp -r examples/island-hop "$RUNNER_TEMP/project"
          target/release/weft -C "$RUNNER_TEMP/project" export --target native -o "$RUNNER_TEMP/game"
          "$RUNNER_TEMP/game/Island-Hop" --scenario examples/island-hop/Tests/Win.json
      - run: packaging/assemble target/release dist
      - uses: actions/upload-artifact@v4
        with:
          name: dist-${{ matrix.system }}
          path: dist

  release:
    if: github.ref_type == 'tag'
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: dist-*
          merge-multiple: true
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft dist/*
        env:
          GH_TOKEN: ${{ github.token }}
