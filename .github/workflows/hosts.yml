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
      - name: Install what the tests need, and let them make a namespace
        run: |
          sudo apt-get update && sudo apt-get install -y tmux dbus-daemon dunst libnotify-bin xvfb kitty openssh-server xdotool gnome-shell gjs libgl1-mesa-dri libglib2.0-bin sway mako-notifier jq
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - uses: mamba-org/setup-micromamba@v2
      - run: scripts/test-hosts
      - name: See whether a host has moved
        if: ${{ !cancelled() }}
        run: NEWEST=1 scripts/test-hosts host-tests/short.test.mjs
