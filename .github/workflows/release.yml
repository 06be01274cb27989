# Builds the binary and the Node binding for each platform. A version tag also publishes them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          # The API is compared with the releases' commits.
          fetch-depth: 0
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - name: Let the tests make a namespace, and name their browser
        run: |
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          echo "CHROMIUM=$(command -v google-chrome)" >>"$GITHUB_ENV"
      - uses: mamba-org/setup-micromamba@v3
      - run: rustup update stable
      - run: .ci/run

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # An older system in a container, so that the Node binding loads with an older C library.
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu, container: "buildpack-deps:jammy" }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, container: "buildpack-deps:jammy" }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: dtolnay/rust-toolchain@stable
      - run: scripts/dist "$TARGET"
      - run: npm ci && npm run build -- --target "$TARGET"
        working-directory: mow-node
      - name: Render the sample project with both
        working-directory: examples/sample-project
        run: |
          ../../target/dist/mow dashboard render | grep 'Switch to Phase 10'
          node ../node/mow-tools.cjs dashboard render | grep 'Switch to Phase 10'
      - name: Archive the binary
        run: |
          mkdir archive
          cp "target/dist/mow$([ "$RUNNER_OS" != Windows ] || echo .exe)" LICENSE-* archive/
          (cd archive && tar -czf "../mow-$TARGET.tar.gz" -- *)
      - uses: actions/upload-artifact@v6
        with:
          name: bindings-${{ matrix.target }}
          path: |
            mow-node/*.node
            mow-*.tar.gz
          if-no-files-found: error
          overwrite: true

  publish:
    if: startsWith(github.ref, 'refs/tags/')
    needs: [check, build]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      # Both registries trust this workflow by its identity, so no token is stored.
      id-token: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          # Its npm is recent enough for trusted publishing.
          node-version: 24
      - uses: actions/download-artifact@v7
        with:
          path: mow-node/artifacts
      - run: rustup update stable
      - uses: rust-lang/crates-io-auth-action@v1
        id: crates
      - run: scripts/publish
        env:
          CARGO_REGISTRY_TOKEN: ${{ steps.crates.outputs.token }}
          GH_TOKEN: ${{ github.token }}
