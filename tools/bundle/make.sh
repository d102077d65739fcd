#!/bin/sh
# Makes a folder that tests and benchmarks the CUDA library on another machine.
# Usage: make.sh FOLDER TESTS FILE...
set -eu
folder=$1
shift
rm -rf "$folder"
mkdir -p "$folder/contents/lib"
cp -R "$@" "$folder/contents"
# All that the tests need but the C and C++ libraries, which must be the host's own.
ldd "$1" | awk '$3 ~ /^\// && $1 !~ /^lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\+\+)\.so/ { print $3 }' |
    xargs -I {} cp {} "$folder/contents/lib"
# Every program holds the same kernels. With a window this wide, xz stores them once.
XZ_OPT=--lzma2=preset=1,dict=128MiB,mf=bt4 tar -C "$folder/contents" -cJf "$folder/contents.tar.xz" .
rm -r "$folder/contents"
cp "$(dirname "$0")/run" "$folder"
du -sh "$folder"
