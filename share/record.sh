# record FILE TEXT: writes a file in $directory, but only if that changes it.
record() {
    mkdir -p "$(dirname "$directory/$1")"
    if [ "$(cat "$directory/$1" 2>/dev/null || echo missing)" != "$2" ]; then
        printf '%s\n' "$2" >"$directory/$1"
    fi
}
