#!/usr/bin/env bash
# Classifies the findings, and writes the annotations, the job summary and the other reports. Exits as diffreach does.
set -eo pipefail

diffreach() { node "$(dirname "$0")/../../bin/diffreach.cjs" "$@"; }

files=()
while read -r line; do
  [[ -z $line ]] || files+=("$line")
done <<<"$INPUT_FINDINGS"
# With no file, empty standard input would pass for a clean report.
if ((${#files[@]} == 0)); then
  echo "::error title=diffreach::The input 'findings' is empty. Name the files that your analysers wrote."
  exit 2
fi

# At the end of its input, read returns 1.
read -r -d '' -a flags <<<"$INPUT_ARGS" || true
read -r -d '' -a formats <<<"markdown $INPUT_FORMATS" || true
[[ -z $INPUT_BASE ]] || flags+=("--base=$INPUT_BASE")

reports=$(mktemp -d "$RUNNER_TEMP/diffreach-reports.XXXXXX")
for format in "${formats[@]}"; do
  flags+=("--output=$format=$reports/report.$format")
done

status=0
diffreach classify "${flags[@]}" --format=github "--fail-on=$INPUT_FAIL_ON" -- "${files[@]}" || status=$?
((status <= 1)) || exit "$status"

cat "$reports/report.markdown" >>"$GITHUB_STEP_SUMMARY"
echo "reports=$reports" >>"$GITHUB_OUTPUT"
# A damaged index must neither fail the step nor go back into the cache.
diffreach index --prune 500MB >/dev/null || rm -f "$DIFFREACH_INDEX"{,-wal,-shm}
exit "$status"
