#!/bin/sh
# Records the Python interpreter ($PYTHON) and how to build an extension for it, for Ninja's rules
# to use. Usage: configure_python.sh DIRECTORY.
set -eu
directory=$1
. "$(dirname "$0")/record.sh"

python=${PYTHON:-python3}
ask() {
    "$python" -c "import shlex, sys, sysconfig; assert sys.version_info >= (3, 11); print($1)"
}
if ! include=$(ask 'sysconfig.get_path("include")' 2>/dev/null) || [ ! -f "$include/Python.h" ]; then
    echo "error: this target needs Python 3.11 or later, with its headers, and $python is not that;" \
        'name another in PYTHON' >&2
    exit 1
fi

# Not the interpreter of a virtual environment, which may be gone by the next build.
record python "exec $(ask 'shlex.quote(sys._base_executable)') -B \"\$@\""
record include.flags "-isystem $(ask 'shlex.quote(sysconfig.get_path("include"))')"
# The extension keeps its runtime to itself, and finds Python's functions when it is loaded.
case $(uname) in
Darwin) record link.flags '-bundle -undefined dynamic_lookup -Wl,-exported_symbol,_PyInit__core' ;;
*) record link.flags '-shared -Wl,--exclude-libs,ALL' ;;
esac
