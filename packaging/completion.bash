# Completes tripod's commands and options from its own --help, so that it cannot fall behind.
_tripod() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} command=("${COMP_WORDS[1]}") choices=
    [[ $command != flatfield || $COMP_CWORD -le 2 ]] || command+=("${COMP_WORDS[2]}")
    if [[ $COMP_CWORD == 1 ]]; then
        choices="--help --version $("$1" --help | sed -n 's/^  \([a-z]\+\) .*/\1/p')"
    elif [[ $word == -* ]]; then
        choices=$("$1" "${command[@]}" --help 2>/dev/null | sed -n 's/^  \(-., \)\?\(--[a-z-]\+\).*/\2/p')
    elif [[ $before == --device ]]; then
        choices="auto cpu cuda opencl"
    elif [[ $command == flatfield && $COMP_CWORD == 2 ]]; then
        choices=$("$1" flatfield --help | sed -n 's/^\(usage:\)\? *tripod flatfield \([a-z]\+\) .*/\2/p')
    elif [[ $command == bench && $before != -* ]]; then
        choices=$("$1" bench --list)
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _tripod tripod
