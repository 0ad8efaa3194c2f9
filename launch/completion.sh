# shellcheck shell=bash
# Bash completion for muster. It asks the command itself for the commands, the flags and the agents that run.

_muster_offer() {
    local word
    while IFS= read -r word; do
        [[ $word != "$1"* ]] || COMPREPLY+=("$word")
    done
}

_muster_shipped() {
    local file
    for file in "$(dirname "$(readlink -f "$(command -v "$1")")")/../share/muster/$2"/*.yaml; do
        [[ ! -e $file ]] || basename "$file" .yaml
    done
}

_muster_agents() {
    local i deployment=()
    for ((i = 2; i < COMP_CWORD - 1; i++)); do
        [[ ${COMP_WORDS[i]} != --name ]] || deployment=(--name "${COMP_WORDS[i + 1]}")
    done
    "$1" ps "${deployment[@]}" 2>/dev/null | awk 'NR > 1 { print $1 }'
}

_muster() {
    local muster=$1 word=$2 previous=$3 command=${COMP_WORDS[1]} help
    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        _muster_offer "$word" < <("$muster" --help | awk '/^Commands:/ { on = 1; next } !NF { on = 0 } on { print $1 }')
        return
    fi
    help=$("$muster" "$command" --help 2>/dev/null) || return 0
    if [[ $word == -* ]]; then
        _muster_offer "$word" < <(awk '$1 ~ /^--/ && /^  --/ { print $1 }' <<<"$help")
    elif [[ $previous == --* && $help == *$'\n'"  $previous "[!\ ]* ]]; then
        return # a flag's value: leave it to the completion of file names
    elif [[ ${help%%$'\n'*} == *SCENARIO* ]]; then
        _muster_offer "$word" < <(_muster_shipped "$muster" scenarios)
    elif [[ $command == study ]]; then
        _muster_offer "$word" < <(_muster_shipped "$muster" studies)
    elif [[ $command == tournament ]]; then
        _muster_offer "$word" < <(_muster_shipped "$muster" leagues)
    elif [[ ${help%%$'\n'*} == *AGENT* ]]; then
        _muster_offer "$word" < <(_muster_agents "$muster")
    fi
}

complete -o default -F _muster muster
