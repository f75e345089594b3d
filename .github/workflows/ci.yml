name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    container:
      # Debian, because the tests install Chromium with apt, and Ubuntu has it only as a snap.
      image: python:3.11-bookworm
      # tests/with-ros makes its own network and mount namespaces, which Docker forbids by default.
      options: --init --shm-size=1g --cap-add SYS_ADMIN --security-opt apparmor=unconfined
    env:
      # The CPU build of PyTorch, for tests/run-training.
      PIP_EXTRA_INDEX_URL: https://download.pytorch.org/whl/cpu
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      # tests/tools.sh installs MediaMTX with it.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run
