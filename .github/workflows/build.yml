name: build

on:
  push:
    branches: [main]
    tags: ["v*"]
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
      - run: go build -o bin/ .
      - name: Check the sample
        run: |
          sample=assets/samples/thesis
          bin/faultline check "$sample" --schema "$sample/incoming/dataset.csv" > report.txt || test $? = 1
          grep '^The change breaks 2 pipelines' report.txt
      - name: Bundle
        if: runner.os == 'macOS'
        run: make package-macos
      - uses: actions/upload-artifact@v4
        if: runner.os == 'macOS'
        with:
          name: faultline-macos
          path: dist/*.zip

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [linux, native]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v4
        with:
          pattern: faultline-*
          merge-multiple: true
          path: dist
      - run: make checksums
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}
