/* Files and paths. Functions that fail leave the cause in errno. */
#ifndef GEN_FILES_H
#define GEN_FILES_H

#include "text.h"

/* Adds a terminator, which `length` does not count. Once it has more than `most` bytes it stops.
 * NULL on failure. */
char *read_file(arena *memory, const char *path, size_t most, size_t *length);
bool write_file(const char *path, const char *bytes, size_t length);

/* Makes a directory and those above it. */
bool make_directories(arena *memory, const char *path);

/* The absolute path without symbolic links; NULL on failure. */
const char *real_path(arena *memory, const char *path);
/* The real path of the program that a shell would run for `command`; NULL on failure. */
const char *find_program(arena *memory, const char *command);
/* `relative`, taken from the directory that holds `file`. */
const char *path_beside(arena *memory, const char *file, const char *relative);
/* The way from `directory` to `path`, both of them real paths. */
const char *relative_path(arena *memory, const char *directory, const char *path);
const char *file_name(const char *path);

#endif
