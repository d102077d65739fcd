/* Failure messages. */
#ifndef RW_ERROR_H
#define RW_ERROR_H

#include <rankwise.h>

/* Returns from the enclosing function if `call` fails. */
#define RW_TRY(call)              \
    do {                          \
        rw_status tried = (call); \
        if (tried != RW_OK)       \
            return tried;         \
    } while (0)

/* Records "WHO: MESSAGE" as this thread's last error, and gives `status`. */
#define RW_FAIL(status, who, ...) (rw_set_error(who, __VA_ARGS__), (status))

__attribute__((cold, format(printf, 2, 3))) void rw_set_error(const char *who, const char *format,
                                                              ...);

/* Adds to the end of that error. */
void rw_extend_error(const char *more);

/* A piece of a message. It is returned by value so that it can be built in an argument list. */
typedef struct rw_phrase {
    char text[400];
} rw_phrase;

__attribute__((format(printf, 2, 3))) void rw_phrase_add(rw_phrase *phrase, const char *format,
                                                         ...);
/* "(2, 3)" */
rw_phrase rw_shape_phrase(int rank, const int64_t *sizes);
#define RW_SHAPE_TEXT(tensor) (rw_shape_phrase((tensor)->rank, (tensor)->shape).text)

#endif
