#!/usr/bin/env bash
# usage: record.sh BINARY FOLDER [LIST]
# Runs each command of LIST (commands.txt by default) on fixed inputs, once for its text and once for its JSON, and keeps
# all that it prints in FOLDER. Two builds' folders can then be compared with diff.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
binary=$(realpath "$1")
mkdir -p "$2"
out=$(realpath "$2")
list=$(realpath "${3:-$here/commands.txt}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
declare -r here binary out list work

available() {
    case $1 in
    gpu) [[ -n ${KERNELCAST_STANDINS:-} ]] ;;
    app) [[ -n ${KERNELCAST_CUDA_APP:-} ]] ;;
    nvcc) command -v nvcc >/dev/null ;;
    esac
}

for form in ${KERNELCAST_FORMS:-text json}; do
    mkdir "$work/$form" && cd "$work/$form"
    cp "$here"/files/* "$here"/../formats/files/* "$here/../ptx/scale.ptx" .
    number=0
    while read -r needs command; do
        printf -v name "%s/%03d.%s" "$out" $((++number)) "$form"
        available "$needs" || continue
        flag=$([[ $form == text ]] || echo --json)
        status=0
        XDG_CACHE_HOME=$work/cache LD_LIBRARY_PATH=${KERNELCAST_STANDINS:-} STANDIN_DEVICES=T \
            bash -c "\"\$0\" --workspace test.kcw $flag $command" "$binary" >"$name" 2>"$name.err" </dev/null || status=$?
        printf '%s %s\n%s\n' "$needs" "$command" "$status" >"$name.run"
    done < <(grep -v '^#' "$list")
done
