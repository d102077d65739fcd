/* A libFuzzer target: any bytes as a spec, through to the generated text. */
#include "compile.h"
#include "emit/emit.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* An import from anywhere but the current directory could name a file that never ends. */
static bool may_leave_directory(const uint8_t *bytes, size_t size)
{
    bool quoted = false;
    for (size_t i = 0; i < size; i++) {
        quoted = bytes[i] == '"' || (quoted && bytes[i] != '\n');
        if (quoted && bytes[i] == '/')
            return true;
    }
    return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (may_leave_directory(bytes, size))
        return 0;
    FILE *file = fopen("fuzzed.rw", "wb"), *nowhere = fopen("/dev/null", "w");
    if (!file || !nowhere || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        abort();
    static arena lasting;
    static const spec *prelude;
    prelude = prelude ? prelude : compile_prelude(&(reporter){.memory = &lasting});
    arena memory = {0};
    reporter report = {.memory = &memory};
    const library *whole = compile_spec(&report, prelude, "fuzzed.rw", 1 << 20);
    print_diagnostics(&report, nowhere);
    if (!report.errors) {
        text out = new_text(&memory);
        write_explanation(&out, whole);
        write_header(&out, whole);
        write_checks(&out, whole);
    }
    arena_release(&memory);
    fclose(nowhere);
    return 0;
}
