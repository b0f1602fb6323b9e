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
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: |
            3.13
            3.12
            3.11
      - run: bash .ci/run

  # The job above skips this one, which takes its Python for Arm from Debian.
  arm:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 20
    steps:
      - run: apt-get update && apt-get install -y git python3-venv
      - uses: actions/checkout@v5
      - run: git config --global safe.directory "$PWD" && bash .ci/run arm
