#compdef holdout
# Completion of holdout for zsh, to be sourced or put on the fpath.
_holdout() {
  local -a found=(${(f)"$($words[1] __complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (($#found)); then compadd -a found; else _files; fi
}
if [[ $funcstack[1] == _holdout ]]; then _holdout; else compdef _holdout holdout; fi
