name: Faultline
description: Stop a pull request that breaks a Spark job, and say which line does it.

inputs:
  path:
    description: The project's folder.
    default: .
  base:
    description: The revision to compare with. By default it is the pull request's target, or else the commit before a push.
    default: ""
  contracts:
    description: Files that other projects' `faultline needs --format json` has written, one a line.
    default: ""
  strict:
    description: Also fail where a job changes silently, or may be affected.
    default: "false"

outputs:
  sarif:
    description: The path of the SARIF report.
    value: ${{ steps.gate.outputs.sarif }}
  markdown:
    description: The path of the Markdown report, which fits a comment.
    value: ${{ steps.gate.outputs.markdown }}

runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: '"$GITHUB_ACTION_PATH/describe"'
    - id: cache
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.source.outputs.binary }}
        key: ${{ steps.source.outputs.key }}
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/setup-go@v6
      with:
        go-version: ${{ steps.source.outputs.go }}
        cache: false
    - shell: bash
      env:
        FAULTLINE_BINARY: ${{ steps.source.outputs.binary }}
      run: '"$GITHUB_ACTION_PATH/../../../.ci/faultline" --version'
    # It is saved now, since the cache is not saved after a job that fails.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.source.outputs.binary }}
        key: ${{ steps.source.outputs.key }}
    - id: gate
      shell: bash
      env:
        FAULTLINE_BINARY: ${{ steps.source.outputs.binary }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_CONTRACTS: ${{ inputs.contracts }}
        INPUT_STRICT: ${{ inputs.strict }}
        EVENT_BASE: ${{ github.event.merge_group.base_sha || github.event.before }}
      run: '"$GITHUB_ACTION_PATH/gate"'
