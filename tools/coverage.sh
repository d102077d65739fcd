#!/bin/sh
# Prints the line coverage of gen/ and runtime/ under `ninja test-cpu`, with gcc and gcov.
# Run that first: a copy of the tree keeps its kernels, and builds the rest again.
set -eu
rm -rf build/samples/coverage
sh tests/sample.sh build/samples/coverage '[a-z0-9_]+' --seed
cd build/samples/coverage
sed -i 's/-MMD -MF $out.d -c $in/--coverage -O0 &/' gen/build.ninja runtime/build.ninja
sed -i 's/$in -lm -o/--coverage &/' gen/build.ninja
sed -i 's/$/ -lgcov/' build/objects/link.flags
# One test forbids the generator to write files, and expects no word but the generator's own.
GCOV_ERROR_FILE=/dev/null ninja test-cpu >log
for part in gen runtime; do
    find build/objects/$part -name '*.gcno' | xargs gcov --no-output |
        awk -F "[':% ]+" -v part=$part '
            /^File/ { own = index($2, part "/") == 1 }
            /^Lines/ && own { covered += $3 * $5 / 100; lines += $5; own = 0 }
            END { printf "%s/: %.1f%% of %d lines\n", part, 100 * covered / lines, lines }'
done
