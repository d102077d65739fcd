#!/bin/sh
# Copies the sources, with only some of the standard ops. Usage: sample.sh DIRECTORY 'OP|OP...'.
# A paragraph of a spec holds one op, with its doc and its examples.
set -eu
sh packaging/sources.sh "$1"
for spec in spec/*.rw; do
    awk -v RS= -v ORS='\n\n' -v kept="(^|\n)op ($2)[<(]" '!/(^|\n)op / || $0 ~ kept' "$spec" >"$1/$spec"
done
cp -p spec/prelude.rw "$1/spec"
