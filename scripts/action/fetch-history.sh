#!/usr/bin/env bash
# Fetches what a shallow, partial or submodule checkout lacks of the change. A failure is left for diffreach to explain.
set -o pipefail

here=$(cd "$(dirname "$0")" && pwd)
root=$(git rev-parse --show-toplevel) || exit 0
cd "$root" || exit 0

is_shallow() { [[ $(git rev-parse --is-shallow-repository) == true ]]; }
# Asking for a missing object would make a partial clone fetch it, with all of its history.
has_commit() { GIT_NO_LAZY_FETCH=1 GIT_ALLOW_PROTOCOL='' git cat-file -e "$1^{commit}" 2>/dev/null; }

fetch() {
  git fetch --quiet --no-tags --no-recurse-submodules "$@" && return
  echo "::warning title=diffreach::Part of the change could not be fetched. Give actions/checkout a fetch-depth of 0."
  return 1
}

read_ends() { read -r base merge_base head merged_head < <(node "$here/commits.js" ends); }

fetch_history() {
  local tip named
  tip=$(git rev-parse HEAD)
  # The parents of a test merge are all that is needed.
  if is_shallow && ! has_commit HEAD^2 && (($(git cat-file commit HEAD | sed '/^$/q' | grep -c '^parent ') > 1)); then
    fetch --depth=2 origin "$tip" || return
  fi
  read_ends && [[ -n $merged_head ]] && return

  if is_shallow; then fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*' "$tip"; fi
  # No branch of a fork need hold it, nor any branch after a force-push.
  named=$(node "$here/commits.js" named)
  [[ -z $named ]] || has_commit "$named" || fetch origin "$named"
  read_ends
}

# Of a partial clone. A missing tree hides what is below it, but arrives with all of that.
fetch_content() {
  local missing
  [[ -n $(git config --get-regexp '^remote\..*\.promisor$|^extensions\.partialclone$') ]] || return 0
  missing=$(git rev-list --objects --no-walk --missing=print "$@" | sed -n 's/^?//p')
  # Told of our commits, the server would take it that we have their files.
  [[ -z $missing ]] || git -c fetch.negotiationAlgorithm=noop fetch --quiet --no-tags --no-recurse-submodules \
    --no-write-fetch-head --no-filter --stdin origin <<<"$missing"
}

# The commits that $1 pins, for each submodule that $2 has and that is checked out.
fetch_submodules() {
  local entry path old new
  [[ -e .gitmodules ]] || git cat-file -e "$2:.gitmodules" 2>/dev/null || return 0
  while IFS= read -r -d '' entry; do
    [[ $entry == 160000* ]] || continue
    path=${entry#*$'\t'}
    [[ -e $path/.git ]] || continue
    new=$(git rev-parse "$2:$path")
    old=$(git rev-parse --quiet --verify "$1:$path") && [[ $(git ls-tree "$1" -- "$path") == 160000* ]] || old=$new
    (
      cd "./$path" || exit
      depth=()
      if is_shallow; then depth=(--depth=1); fi
      has_commit "$old" || fetch "${depth[@]}" origin "$old" || exit
      has_commit "$new" || exit
      fetch_content "$old" "$new"
      fetch_submodules "$old" "$new"
    ) </dev/null
  done < <(git ls-tree -r -z "$2")
}

fetch_history || exit 0
fetch_content "$base" "$merge_base" "$head" ${merged_head:+"$merged_head"}
fetch_submodules "$merge_base" "$head"
exit 0
