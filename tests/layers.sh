#!/usr/bin/env bash
# Holds every file's own #include lines to the table of folders in docs/architecture.md, and keeps
# formatting out of app and widgets. It then plants one fault of each kind in a small tree, to show that it would notice.
set -euo pipefail

# shellcheck disable=SC2016 # the backquotes are Markdown
table=$(sed -nE 's/^\| `((core|kernels)\/[a-z]+|widgets|app)` \|.*\| ([^|]*) \|$/\1 \3/p' docs/architecture.md | tr -d '`,')
declare -r table

# Prints each fault of the tree in the current folder.
faults() {
    local folder uses allowed
    for folder in core/*/ kernels/*/; do
        grep -q "^${folder%/} " <<<"$table" || echo "$folder is not in the table"
    done
    while read -r folder uses; do
        [[ -d $folder ]] || continue
        allowed="${folder#*/}|${uses// /|}"
        grep -rnE '^\s*#\s*include\s*["<](\.\./|(app|core|kernels|tests|widgets)/)' "$folder" |
            grep -vE "include \"((core|kernels)/)?($allowed)/[a-z0-9_/]+\.(h|cu|cuh)\"" || true
    done <<<"$table"
    grep -rnE '^\s*#\s*include\s*<Q' core kernels | grep -v '^core/system/' || true
    # Only core/present turns a result's numbers into text.
    grep -rnE '\b(format(Time|Bytes)|display|counted|countOfThings)\(|\{:[^}]*[efg]\}' app widgets || true
}

found=$(faults)
if [[ -n $found ]]; then
    echo "$found"
    echo "docs/architecture.md says what each folder may do."
    exit 1
fi

tree=$(mktemp -d)
trap 'rm -r "$tree"' EXIT
while read -r file line; do
    rm -rf "${tree:?}"/*
    mkdir -p "$tree"/{core/base,kernels/suite,app,widgets} "$(dirname "$tree/$file")"
    echo "$line" >"$tree/$file"
    if ! (cd "$tree" && faults) | grep -qF "$(dirname "$file")"; then
        echo "This went unnoticed in $file: $line"
        exit 1
    fi
done <<'PLANTED'
core/source/a.cpp #include "core/formats/formats.h"
core/analysis/audit/a.cpp #include "../../store/workspace.h"
core/models/a.cpp #include <QString>
widgets/pages/a.cpp #include "core/store/workspace.h"
app/a.cpp printLine(formatTime(time));
widgets/a.cpp fmt::format("{:.1f}%", share);
core/extras/a.cpp int main() {}
PLANTED
