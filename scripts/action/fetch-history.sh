#!/usr/bin/env bash
# Deepens a shallow checkout until it holds the merge base. A failure is left for diffreach to explain.
set -uo pipefail

[[ $(git rev-parse --is-shallow-repository) == true ]] || exit 0
head=$(git rev-parse HEAD)

if [[ $GITHUB_REF == refs/pull/*/merge && $head == "$GITHUB_SHA" && ${INPUT_BASE:-$GITHUB_BASE_REF} == "$GITHUB_BASE_REF" ]]; then
  # GitHub's merge of the pull request into its target: the first parent is the base.
  git rev-parse --quiet --verify HEAD^2 >/dev/null && exit 0
  wanted=(--depth=2 origin "$head")
else
  wanted=(--unshallow origin '+refs/heads/*:refs/remotes/origin/*' "$head")
fi

git fetch --quiet --no-tags --no-recurse-submodules "${wanted[@]}" ||
  echo "::warning title=diffreach::The history could not be fetched. Give actions/checkout a fetch-depth of 0."
