#!/bin/sh
# Times the generator on ten times the ops, and on specs past its limits. It needs GNU time.
set -eu
directory=$(mktemp -d)
trap 'rm -rf "$directory"' EXIT
echo '| Spec | Seconds | MiB | Outcome |'
echo '|---|--:|--:|---|'
for spec in 'ops 100' 'ops 1000' 'ops 10000' 'ops 60000' 'bytes 5000000' 'errors 50000' 'lets 100000' \
    'list 900000' 'operands 200000' 'passes 900' 'scans 900' 'inlining 40' 'large_ops 1000' \
    'inlining_in_every_variant 16' 'unrolled_ops 200'; do
    # shellcheck disable=SC2086 # a kind and a size
    sh tests/limits/spec.sh $spec >"$directory/big.rw"
    rm -rf "$directory/out"
    env time -o "$directory/time" -f '%e %M' build/bin/rankwise-gen "$directory/big.rw" \
        -o "$directory/out" 2>/dev/null && outcome=built || outcome=refused
    tail -n 1 "$directory/time" | awk "{ printf \"| $spec | %.2f | %d | $outcome |\\n\", \$1, \$2 / 1024 }"
done
