# All the checks are in .ci/run, so that they run the same on a developer's machine.
name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    container:
      # scripts/setup asks for this release's packages. The audit traces its own programs, and the
      # tests leave orphans for an init process to reap.
      image: debian:12
      options: --cap-add SYS_PTRACE --init
    steps:
      # Without git the checkout is a plain folder, and scripts/lint cannot list its files.
      - name: Install git
        run: |
          apt-get update -qq
          apt-get install -y -qq --no-install-recommends ca-certificates git
          git config --system --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: .ci/run
