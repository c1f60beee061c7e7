# shellcheck shell=bash
# Completion of holdout for bash. Where it has no word to offer, bash offers files.
_holdout() {
  mapfile -t COMPREPLY < <("$1" __complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _holdout holdout
