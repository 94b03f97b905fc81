name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-24.04
    # The emulator that stands in for AVX-512 boots a kernel from Debian's packages.
    container:
      image: rust:1.95.0-bookworm
      # The cluster's tests make network namespaces, with a tunnel in each.
      options: --cap-add SYS_ADMIN --device /dev/net/tun --security-opt apparmor=unconfined
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
        with:
          # .ci/check-api needs the last release.
          fetch-depth: 0
      # In a container the checkout belongs to another user.
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: rustup component add clippy rustfmt
      - run: .ci/run --without-shared
