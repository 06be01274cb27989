# Runs every test with the real agent hosts, each night. A change gets only a short pass of each, and the recordings.
name: Hosts

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  hosts:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - name: Let the tests make a namespace, and name their browser
        run: |
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          echo "CHROMIUM=$(command -v google-chrome)" >>"$GITHUB_ENV"
      - run: rustup update stable
      - uses: mamba-org/setup-micromamba@v3
      - run: scripts/test-hosts
      - name: See whether a host has moved
        if: ${{ !cancelled() }}
        run: NEWEST=1 scripts/test-hosts host-tests/short.test.mjs
