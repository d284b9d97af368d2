# shellcheck shell=bash
# Completes commands, options, choices and the names of steps, from what the programs say about themselves.
# Anything else is completed as a file.

_lamina() {
  local program=$1 word=$2 previous=$3 command=() depth=1 choices
  if [[ $program == *lamina-cli ]]; then
    if [[ ${COMP_WORDS[1]} == cluster ]]; then depth=2; fi
    command=("${COMP_WORDS[@]:1:COMP_CWORD > depth ? depth : COMP_CWORD - 1}")
    if ((COMP_CWORD <= depth)) && [[ $word != -* ]]; then
      choices=$("$program" "${command[@]}" --help | sed -n 's/^  \([a-z][a-z-]*\)  .*/\1/p')
    fi
  fi

  if [[ $previous == --step ]]; then
    choices=$("$program" ops | sed -n 's/^  \([a-z][a-z-]*\)$/\1/p')
    word=${word#[\'\"]}
  elif [[ $word == -* ]]; then
    choices=$("$program" "${command[@]}" --help 2>/dev/null | sed -n 's/^  \(-.,\)\?\(--[a-z-]*\).*/\2/p')
  elif [[ $previous =~ ^--[a-z-]+$ ]]; then
    choices=$("$program" "${command[@]}" --help 2>/dev/null |
      sed -n "s/^  $previous \([a-z0-9]*|[a-z0-9|]*\)\( .*\)\?$/\1/p" | tr '|' ' ')
  fi
  mapfile -t COMPREPLY < <(compgen -W "${choices:-}" -- "$word")
}

complete -o default -F _lamina lamina lamina-cli
