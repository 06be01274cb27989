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
      - uses: actions/checkout@v4
        with:
          # The API is compared with the releases' commits.
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Install what the tests of the real hosts need, and let them make a namespace
        run: |
          sudo apt-get update && sudo apt-get install -y tmux dbus-daemon dunst libnotify-bin xvfb kitty
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: CHROMIUM=$(command -v google-chrome) .ci/run

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # An older system, so that the Node binding loads with an older C library.
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: rustup update stable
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
          tar -czf "mow-$TARGET.tar.gz" -C archive .
      - uses: actions/upload-artifact@v4
        with:
          name: bindings-${{ matrix.target }}
          path: |
            mow-node/*.node
            mow-*.tar.gz
          if-no-files-found: error

  publish:
    if: startsWith(github.ref, 'refs/tags/')
    needs: [check, build]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: cargo publish --locked --workspace
        env:
          CARGO_REGISTRY_TOKEN: ${{ secrets.CARGO_REGISTRY_TOKEN }}
      - uses: actions/download-artifact@v4
        with:
          path: mow-node/artifacts
      - name: Publish a package for each platform, then the one that depends on them
        working-directory: mow-node
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          npm ci
          registry=$(npm config get registry)
          npm config set "${registry#*:}:_authToken" "$NPM_TOKEN"
          npx napi create-npm-dirs
          npx napi artifacts
          npx napi pre-publish --tag-style npm --no-gh-release
          rm -f ./*.node
          npm publish --ignore-scripts
      - run: gh release create "$GITHUB_REF_NAME" --generate-notes mow-node/artifacts/*/mow-*.tar.gz
        env:
          GH_TOKEN: ${{ github.token }}
