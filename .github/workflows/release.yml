name: Release

# A tag such as v1.2.3 makes a draft release. A run by hand only keeps the packages as artifacts.
on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

env:
  RUST_VERSION: '1.95'
  CARGO_DENY: cargo-deny@0.19.0

jobs:
  # The container sets the oldest glibc that the packages run on.
  linux:
    runs-on: ubuntu-latest
    container: rust:1.95-bookworm
    steps:
      - uses: actions/checkout@v4
      - uses: taiki-e/install-action@v2
        with:
          tool: ${{ env.CARGO_DENY }}
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: scripts/package linux
      - uses: actions/upload-artifact@v4
        with:
          name: packages-linux
          path: target/packages/

  linux-install:
    needs: linux
    runs-on: ubuntu-latest
    container: debian:bookworm-slim
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages-linux
      - run: apt-get update && apt-get install -y --no-install-recommends ./fescue_*.deb
      - run: fescue render example:grass --size 320x180 -o grass.png

  windows-build:
    runs-on: windows-latest
    env:
      # A user then needs no Visual C++ Redistributable.
      RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
      - run: rustup default ${{ env.RUST_VERSION }}
      - run: cargo build --release --locked --config packaging/cargo.toml --target x86_64-pc-windows-msvc
      - uses: actions/upload-artifact@v4
        with:
          name: fescue.exe
          path: target/x86_64-pc-windows-msvc/release/fescue.exe

  windows:
    needs: windows-build
    runs-on: ubuntu-latest
    container: rust:1.95-bookworm
    steps:
      - uses: actions/checkout@v4
      - uses: taiki-e/install-action@v2
        with:
          tool: ${{ env.CARGO_DENY }}
      - uses: actions/download-artifact@v4
        with:
          name: fescue.exe
      - run: scripts/package windows fescue.exe
      - uses: actions/upload-artifact@v4
        with:
          name: packages-windows
          path: target/packages/

  macos:
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup default ${{ env.RUST_VERSION }}
      - uses: taiki-e/install-action@v2
        with:
          tool: ${{ env.CARGO_DENY }}
      - run: scripts/package macos
      - uses: actions/upload-artifact@v4
        with:
          name: packages-macos
          path: target/packages/

  vscode:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: scripts/package-vscode
      - uses: actions/upload-artifact@v4
        with:
          name: packages-vscode
          path: target/fescue.vsix

  draft:
    if: github.ref_type == 'tag'
    needs: [linux-install, windows, macos, vscode]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - name: Check the tag against the versions, and take the notes from the changelog
        shell: bash
        run: |
          version=${GITHUB_REF_NAME#v}
          grep -Fx "version = \"$version\"" Cargo.toml
          grep -F "\"version\": \"$version\"" editors/vscode/package.json
          awk -v version="$version" '/^## / { wanted = $2 == version; next } wanted' CHANGELOG.md >notes.md
          test -s notes.md
      - uses: actions/download-artifact@v4
        with:
          pattern: packages-*
          merge-multiple: true
          path: packages
      - run: sha256sum fescue* >SHA256SUMS
        working-directory: packages
      - run: gh release create "$GITHUB_REF_NAME" packages/* --draft --verify-tag --notes-file notes.md
        env:
          GH_TOKEN: ${{ github.token }}
