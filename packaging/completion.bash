# shellcheck shell=bash
# Completes warpwalk's commands, flags, labs, settings and faults, by asking the program for them.

_warpwalk() {
  local program=${COMP_WORDS[0]} typed=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}
  local commands="list run why warp render record lesson new grade bench doctor"
  local known word lab=bitonic command=() places offers
  known=$("$program" list --words 2>/dev/null) || return
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    if [[ ${#command[@]} == 0 && " $commands " == *" $word "* ]]; then command=("$word"); fi
    if grep -qxF -- "lab $word" <<<"$known"; then lab=$word; fi
  done

  # The shell makes three words of NAME=VALUE.
  if [[ $typed == "=" ]]; then
    typed="" before+="="
  elif [[ $before == "=" ]]; then
    before=${COMP_WORDS[COMP_CWORD - 2]}=
  fi
  case $before in
  --set | --against) places=--set/$lab ;;
  --break | *=) places=$before/$lab ;;
  --view | --gpu | --exercise | lesson) places=$before ;;
  --device) offers="auto cuda cpu" ;;
  --display) offers="auto interop copy" ;;
  --separator) offers="comma semicolon tab bar space" ;;
  --decimal) offers="point comma" ;;
  --header) offers="no" ;;
  --colour) offers="values reads" ;;
  --theme) offers="dark light" ;;
  run | why | warp | render | bench) places=lab ;;
  esac
  if ((COMP_CWORD == 1)); then places=lab offers=$commands; fi
  offers+=" $(awk -v place="${places:-}" '$1 == place { print $2 }' <<<"$known")"
  if [[ $typed == -* ]]; then
    offers=$("$program" "${command[@]}" --help | grep -oE -- '--[a-z-]+' | sort -u)
  fi
  mapfile -t COMPREPLY < <(compgen -W "$offers" -- "$typed")
  if [[ ${COMPREPLY[0]:-} == *= ]]; then compopt -o nospace 2>/dev/null || true; fi
}

complete -o default -F _warpwalk warpwalk
