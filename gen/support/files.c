#include "files.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *read_file(arena *memory, const char *path, size_t most, size_t *length)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;
    char *bytes = NULL;
    size_t room = 0;
    for (*length = 0; *length == room && room <= most;) {
        room = room ? 2 * room : BUFSIZ;
        char *larger = arena_allocate(memory, room + 1);
        bytes = bytes ? memcpy(larger, bytes, *length) : larger;
        *length += fread(bytes + *length, 1, room - *length, file);
    }
    int cause = ferror(file) ? errno : 0;
    fclose(file);
    errno = cause;
    return cause ? NULL : bytes;
}

bool write_file(const char *path, const char *bytes, size_t length)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    bool written = fwrite(bytes, 1, length, file) == length;
    return fclose(file) == 0 && written;
}

bool make_directories(arena *memory, const char *path)
{
    char *prefix = format(memory, "%s/", path);
    for (char *slash = strchr(prefix + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(prefix, 0777) != 0 && errno != EEXIST)
            return false;
        *slash = '/';
    }
    return true;
}

const char *real_path(arena *memory, const char *path)
{
    return realpath(path, arena_allocate(memory, PATH_MAX));
}

const char *find_program(arena *memory, const char *command)
{
    const char *search = getenv("PATH");
    if (strchr(command, '/') || !search)
        return real_path(memory, command);
    for (char *rest = format(memory, "%s", search), *directory; (directory = strsep(&rest, ":"));) {
        const char *path = format(memory, "%s/%s", *directory ? directory : ".", command);
        struct stat file;
        if (stat(path, &file) == 0 && S_ISREG(file.st_mode) && access(path, X_OK) == 0)
            return real_path(memory, path);
    }
    errno = ENOENT;
    return NULL;
}

const char *file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_beside(arena *memory, const char *file, const char *relative)
{
    int kept = relative[0] == '/' ? 0 : (int)(file_name(file) - file);
    return format(memory, "%.*s%s", kept, file, relative);
}

const char *relative_path(arena *memory, const char *directory, const char *path)
{
    const char *from = same(directory, "/") ? directory : format(memory, "%s/", directory);
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == path[i]; i++)
        if (from[i] == '/')
            shared = i + 1;
    text out = new_text(memory);
    for (const char *c = from + shared; *c; c++)
        if (*c == '/')
            put(&out, "../");
    put(&out, "%s", path + shared);
    return out.bytes;
}
