# shellcheck shell=bash
# Bash completion for paradvise. Commands, options, formats and rules are read from the command's
# own help, so they cannot go out of date.

# _paradvise_table HEADING COMMAND...: the first words of the rows under that heading.
_paradvise_table() {
    "${@:2}" 2>/dev/null | sed -n "/^$1:/,/^\$/s/^  \([a-z0-9]*\) .*/\1/p"
}

_paradvise() {
    local program=$1 command=${COMP_WORDS[1]} current=${COMP_WORDS[COMP_CWORD]}
    local option=${COMP_WORDS[COMP_CWORD - 1]} words='' lead='' index

    for ((index = 2; index < COMP_CWORD; index++)); do
        [[ ${COMP_WORDS[index]} == -- ]] || continue
        if [[ $command != fix ]] && declare -F _command_offset >/dev/null; then
            _command_offset $((index + 1))
        fi
        return
    done

    # Bash makes a word of the "=" in "--format=json".
    [[ $option != = ]] || option=${COMP_WORDS[COMP_CWORD - 2]}
    [[ $current != = ]] || current=''

    if ((COMP_CWORD == 1)); then
        words="$(_paradvise_table Commands "$program" --help) --help --version"
    elif [[ $option == --format ]]; then
        words=$(_paradvise_table Formats "$program" report --help)
    elif [[ $option == --rules || $command == explain ]]; then
        [[ $current != *,* ]] || lead=${current%,*},
        words=$("$program" explain | cut -d ' ' -f 1)
    elif [[ $current == -* ]]; then
        words=$("$program" "$command" --help 2>/dev/null | grep -oE -- '--[a-z][a-z-]*=?' | sort -u)
    fi
    mapfile -t COMPREPLY < <(compgen -P "$lead" -W "$words" -- "${current#"$lead"}")
    [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace 2>/dev/null || true
}

complete -o default -F _paradvise paradvise
