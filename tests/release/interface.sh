#!/usr/bin/env bash
# usage: interface.sh [--print]
# A script written against a release keeps working: every exit status and JSON field in interface.txt is still given, with
# the same type unless it was null. New ones may be added. --print lists those of this build, from which a
# release makes that file.
set -euo pipefail

here=$(dirname "$0")
work=$(mktemp -d)
declare -r here work
trap 'rm -r "$work"' EXIT
export LC_ALL=C

# Each line starts with what its command needs, as in commands.txt.
interface() {
    local -r registers_need_ptxas='s/^- ((analyze|advise launch) .*(regs|registers[.][*]) )/nvcc \1/'
    local -r crossovers_depend_on_this_cpu='s/( advise split .*_from_n) number$/\1 null/'
    local run needs command status name
    KERNELCAST_FORMS=json bash "$here/record.sh" "$KERNELCAST_BINARY" "$work/recording"
    for run in "$work"/recording/*.run; do
        { read -r needs command && read -r status; } <"$run"
        echo "$needs status $status: $command"
        name=$(grep -oE '^(advise|datasets|list|remove) [a-z]+|^[a-z]+' <<<"$command")
        # The keys under these two depend on the kernel and the toolkit.
        jq -r --arg lead "$needs $name" 'paths as $path | getpath($path) |
            "\($lead) \($path | map(if type == "number" then "[]" else "." + . end) | add
                | sub("(?<map>time_by_resource_us|registers)[.].*"; "\(.map).*")) \(type)"' "${run%.run}"
    done | sed -E "$registers_need_ptxas; $crossovers_depend_on_this_cpu" | sort -u
}

interface >"$work/now"
if [[ ${1:-} == --print ]]; then
    cat "$work/now"
    exit
fi
# Whatever this machine cannot run is left out, but never the commands that need nothing.
{ echo - && sed -nE 's/ status [0-9]+: .*//p' "$work/now"; } | sort -u | sed 's/.*/^& /' >"$work/runnable"
grep -f "$work/runnable" "$here/interface.txt" | comm -23 - <(sed -E 'p; s/ [a-z]+$/ null/' "$work/now" | sort -u) >"$work/lost"
if [[ -s $work/lost ]]; then
    echo "The last release gave these, and this build does not:"
    cat "$work/lost"
    exit 1
fi
