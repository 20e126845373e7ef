#!/usr/bin/env bash
# usage: tests/fuzz/run.sh [SECONDS [TARGET...]]
#
# Fuzzes each parser in turn under ASan and UBSan, for five minutes by default, and stops at the first defect. Its input
# and the log are left in build/fuzz/TARGET. Needs clang-19 and libclang-rt-19-dev.
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/../.."
declare -r seconds=${1:-300} build=build/fuzz
declare -r fuzzer=$build/bin/fuzz_parsers

seed() {
    local -r corpus=$2
    local -a seeds
    read -ra seeds < <("$fuzzer" | sed -n "s/^$1 //p")
    cp "${seeds[@]}" "$corpus"
    case $1 in
    detection)
        cp tests/formats/files/* "$corpus"
        gzip -nc "${seeds[0]}" >"$corpus/packed"
        iconv -f UTF-8 -t UTF-16 "${seeds[0]}" >"$corpus/wide"
        ;;
    ptx) cp tests/ptx/*.ptx tests/ptx/triton/*.ptx "$corpus" ;;
    esac
}

[[ -f $build/build.ninja ]] || cmake --preset fuzz
cmake --build "$build" --target fuzz_parsers

targets=("${@:2}")
((${#targets[@]})) || mapfile -t targets < <("$fuzzer" | cut -d ' ' -f 1)
for target in "${targets[@]}"; do
    mkdir -p "$build/$target/corpus"
    seed "$target" "$build/$target/corpus"
    if ! KERNELCAST_FUZZ=$target "$fuzzer" -max_total_time="$seconds" -max_len=32768 -timeout=20 \
        -artifact_prefix="$build/$target/" "$build/$target/corpus" 2>"$build/$target/log"; then
        tail -n 40 "$build/$target/log"
        exit 1
    fi
    echo "$target: $(tail -n 1 "$build/$target/log")"
done
