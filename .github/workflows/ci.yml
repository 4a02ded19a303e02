name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call: # from release.yml

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    # .ci/run installs Debian's packages; Ubuntu has Chromium only as a snap.
    container: golang:1.26-trixie
    steps:
      - uses: actions/checkout@v7
      - run: git config --global --add safe.directory "$PWD"
      - run: bash .ci/run
