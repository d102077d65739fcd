/* The lexer: a spec's bytes become tokens. */
#ifndef GEN_LEXER_H
#define GEN_LEXER_H

#include "support/diagnostics.h"

typedef enum token_kind {
    TOKEN_NAME,
    TOKEN_SYMBOL, /* punctuation or a reserved word */
    TOKEN_INTEGER,
    TOKEN_FLOAT,
    TOKEN_STRING,
    TOKEN_INVALID,
    TOKEN_END
} token_kind;

typedef struct token {
    token_kind kind;
    span where;
    const char *text; /* for an invalid token, what is wrong with it */
    const char *doc;  /* the ## lines before it, or NULL */
    bool starts_line;
} token;

/* The last token is TOKEN_END. */
const token *tokenize(arena *memory, const source *file);

#endif
