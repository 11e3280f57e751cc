name: diffreach
description: Reports the findings that a pull request introduced, on the lines that caused them
branding:
  icon: git-pull-request
  color: blue

inputs:
  findings:
    description: Files or globs that hold your analysers' output, one a line
    required: true
  fail-on:
    description: When to fail the step, as for `diffreach classify --fail-on`
    default: must-fix
  base:
    description: What the change will be merged into. By default the event decides
    default: ""
  formats:
    description: More formats to write into the `reports` folder, such as `sarif html`
    default: ""
  args:
    description: More flags for `diffreach classify`, split at white space and never seen by a shell
    default: ""
  working-directory:
    description: A folder of the checkout, from which `findings` is read
    default: "."
  cache:
    description: Whether to keep the built command and the index from one run to the next
    default: "true"

outputs:
  reports:
    description: The folder that holds `report.FORMAT` for `markdown` and each of `formats`
    value: ${{ steps.classify.outputs.reports }}

# Inputs reach the scripts only as environment variables, so that none can become shell code.
runs:
  using: composite
  steps:
    - id: build
      shell: bash
      run: echo "key=$(node "$GITHUB_ACTION_PATH/scripts/action/install.js" --key)" >>"$GITHUB_OUTPUT"

    - id: restore-command
      if: inputs.cache == 'true'
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/diffreach-command
        key: command-diffreach-${{ steps.build.outputs.key }}

    - id: install
      shell: bash
      run: node "$GITHUB_ACTION_PATH/scripts/action/install.js" "$RUNNER_TEMP/diffreach-command"

    - id: save-command
      if: inputs.cache == 'true' && steps.restore-command.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/diffreach-command
        key: ${{ steps.restore-command.outputs.cache-primary-key }}

    - id: restore
      if: inputs.cache == 'true'
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/diffreach-index
        key: diffreach-${{ github.job }}-${{ github.sha }}
        restore-keys: diffreach-

    - id: fetch
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_BASE: ${{ inputs.base }}
      run: bash "$RUNNER_TEMP/diffreach-command/scripts/action/fetch-history.sh"

    - id: classify
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        DIFFREACH_INDEX: ${{ runner.temp }}/diffreach-index/index.db
        INPUT_FINDINGS: ${{ inputs.findings }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_FORMATS: ${{ inputs.formats }}
        INPUT_ARGS: ${{ inputs.args }}
      run: bash "$RUNNER_TEMP/diffreach-command/scripts/action/classify.sh"

    # A pull request that fails the gate is the one that will be pushed to again.
    - id: save
      if: ${{ !cancelled() && inputs.cache == 'true' && steps.classify.outputs.reports && steps.restore.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/diffreach-index
        key: ${{ steps.restore.outputs.cache-primary-key }}
