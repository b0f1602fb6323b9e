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
        with:
          fetch-depth: 0 # pip cannot install from a shallow clone's git URL
      - uses: actions/setup-python@v6
        with:
          python-version: |
            3.13
            3.12
            3.11
      - run: bash .ci/run
