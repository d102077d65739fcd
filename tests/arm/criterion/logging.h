/* Criterion shows these only when asked to, and criterion.c cannot be asked. */
#include <stdio.h>

#define cr_log_info(...) ((void)sizeof printf(__VA_ARGS__))
