#!/bin/sh
# Records the CUDA compiler ($NVCC, $NVCCFLAGS, $CUDA_ARCHITECTURES) and where its toolkit is, for
# Ninja's rules to use. Usage: configure_cuda.sh DIRECTORY.
set -eu
directory=$1
. "$(dirname "$0")/record.sh"

nvcc=${NVCC:-nvcc}
if ! plan=$(eval "$nvcc --dryrun -c probe.cu" 2>&1); then
    printf '%s\n' "$plan" >&2
    echo "error: this target needs the CUDA Toolkit: put its nvcc on PATH, or name it in NVCC" >&2
    exit 1
fi
# The stub of the driver is for programs that call it directly.
setting() {
    printf '%s\n' "$plan" | sed -n "s/^#\$ $1=//p" | sed 's|/bin/\.\./|/|g; s|"-L[^"]*/stubs"||'
}

# Machine code for each architecture, and PTX from which later GPUs can make their own.
code='' last=''
for architecture in $(echo "${CUDA_ARCHITECTURES:-75}" | tr ',;' '  '); do
    last=${architecture#sm_}
    case $last in *[!0-9af]* | [!0-9]* | '')
        echo "error: CUDA_ARCHITECTURES holds '$architecture'; it takes numbers, such as '80 90'" >&2
        exit 1
        ;;
    esac
    code="$code -gencode=arch=compute_$last,code=sm_$last"
done
code="$code -gencode=arch=compute_$last,code=compute_$last"

# The generator alone decides where a product fuses, so that every path rounds alike.
# nvcc reads <cmath> three times for each file. The macro leaves out libstdc++'s special functions,
# which are most of it.
record nvcc "exec $nvcc -std=c++17 -O2 -fmad=false$code -Xfatbin=-compress-all -D_GLIBCXX_BITS_SPECFUN_H \
-Xcompiler=-fPIC,-fno-exceptions,-fno-threadsafe-statics ${NVCCFLAGS:-} \"\$@\""
record include.flags "$(setting INCLUDES)"
record link.flags "$(setting LIBRARIES) -lcudart_static -lstdc++ -ldl -lrt"
