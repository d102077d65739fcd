#!/bin/sh
# Copies the sources, with their times and without git's help. Usage: sources.sh DIRECTORY.
set -eu
mkdir -p "$1"
tar --exclude=__pycache__ -cf - .ci .clang-format .clang-tidy .gitignore README.md bench bootstrap \
    build.ninja docs editors examples gen packaging pyproject.toml runtime share spec tests tools \
    generated/cuda.ninja generated/kernels.ninja generated/rw_ops.h | tar -C "$1" -xf -
