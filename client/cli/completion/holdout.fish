# Completion of holdout for fish. Where it has no word to offer, fish offers files.
function __holdout_complete
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l typed (commandline --current-token)
    $words[1] __complete $words[2..] "$typed" 2>/dev/null
end
complete --command holdout --no-files --arguments '(__holdout_complete)' \
    --condition '__holdout_complete | string length --quiet'
