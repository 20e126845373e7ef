#!/usr/bin/env bash
# usage: tests/fuzz/run.sh [SECONDS [TARGET...]]
#
# Fuzzes each parser in turn under ASan and UBSan, for five minutes by default, and stops at the first defect. Its input
# and the log are left in build/fuzz/TARGET. Needs clang-19, libclang-rt-19-dev and sqlite3.
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/../.."
declare -r seconds=${1:-300} build=build/fuzz files=tests/formats/files
declare -r fuzzer=$build/bin/fuzz_parsers

seed() {
    local -r corpus=$2
    case $1 in
    benchmarks) cp tests/jobs/cases/{google-benchmark,kernel-tuner-cache}.json "$corpus" ;;
    detection)
        cp "$files"/* "$corpus"
        gzip -nc "$files/table.csv" >"$corpus/packed"
        iconv -t UTF-16 "$files/table.csv" >"$corpus/wide"
        ;;
    gpus) cp "$files/gpus.json" "$corpus" ;;
    launches) cp "$files"/{nsys,nvprof}_*.csv "$corpus" ;;
    launch-text) cp tests/jobs/cases/{nsys-stats-table,nvprof-summary}.txt "$corpus" ;;
    logs) cp "$files"/{ptxas.log,device_query.txt,tracer.log} "$corpus" ;;
    ncu-csv) cp "$files"/ncu_*.csv "$corpus" ;;
    ncu-text) cp "$files/ncu.txt" "$corpus" ;;
    nsys-sqlite) [[ -e $corpus/export ]] || sqlite3 "$corpus/export" 'PRAGMA page_size = 512' ".read $files/nsys.sql" ;;
    nvbench) cp "$files"/nvbench.* "$corpus" ;;
    ptx) cp tests/ptx/*.ptx "$corpus" ;;
    runner) cp "$files/runner.jsonl" "$corpus" ;;
    tables) cp "$files"/{table,study}.csv "$corpus" ;;
    torch) cp "$files/torch.json" "$corpus" ;;
    esac
}

[[ -f $build/build.ninja ]] || cmake --preset fuzz
cmake --build "$build" --target fuzz_parsers

targets=("${@:2}")
((${#targets[@]})) || mapfile -t targets < <("$fuzzer")
for target in "${targets[@]}"; do
    mkdir -p "$build/$target/corpus"
    seed "$target" "$build/$target/corpus"
    if ! KERNELCAST_FUZZ=$target "$fuzzer" -max_total_time="$seconds" -max_len=8192 -timeout=20 \
        -artifact_prefix="$build/$target/" "$build/$target/corpus" 2>"$build/$target/log"; then
        tail -n 40 "$build/$target/log"
        exit 1
    fi
    echo "$target: $(tail -n 1 "$build/$target/log")"
done
