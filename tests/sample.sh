#!/bin/sh
# Copies the sources, with only some of the standard ops, for builds that take too long with all.
# Usage: sample.sh DIRECTORY 'OP|OP...' [--seed]. With --seed, a new copy starts from what is built.
set -eu
if [ "${3:-}" = --seed ] && [ ! -d "$1" ]; then
    mkdir -p "$1/build"
    cp -a generated "$1"
    cp -a build/bin build/include build/lib build/objects build/share "$1/build"
fi
sh packaging/sources.sh "$1"
# A paragraph of a spec holds one op, with its doc and its examples.
for spec in $(grep -l '^op ' spec/*.rw); do
    awk -v RS= -v ORS='\n\n' -v kept="(^|\n)op ($2)[<(]" '!/(^|\n)op / || $0 ~ kept' "$spec" >"$1/$spec"
done
