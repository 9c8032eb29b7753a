name: build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: .ci/run
        env:
          # The reference data that some tests read is not in this repository.
          ALLOW_SKIPS: "1"
      - uses: actions/upload-artifact@v4
        with:
          name: faultline-packages
          path: dist

  native:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: go build -o dist/ .
      - name: Check the sample
        run: |
          sample=assets/samples/thesis
          dist/faultline check "$sample" --schema "$sample/incoming/dataset.csv" > report.txt || test $? = 1
          grep '^The change breaks 2 pipelines' report.txt
      - uses: actions/upload-artifact@v4
        with:
          name: faultline-${{ matrix.os }}
          path: dist
