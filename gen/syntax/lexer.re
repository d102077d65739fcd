#include "syntax/lexer.h"

#include "support/quote.h"

#include <string.h>

typedef struct lexer {
    arena *memory;
    const source *file;
    const unsigned char *start, *cursor, *limit;
    token next; /* its doc and starts_line gather while white space is skipped */
} lexer;

static token finish(lexer *lex, token_kind kind)
{
    const unsigned char *bytes = (const unsigned char *)lex->file->bytes;
    token made = lex->next;
    int start = (int)(lex->start - bytes);
    made.kind = kind;
    made.where = (span){lex->file, start, start, (int)(lex->cursor - bytes)};
    made.text = span_text(lex->memory, made.where);
    lex->next = (token){0};
    return made;
}

static token invalid(lexer *lex, const char *fault)
{
    token made = finish(lex, TOKEN_INVALID);
    made.text = fault;
    return made;
}

/* What word processors and web pages put in place of plain characters. */
static const struct lookalike {
    uint32_t first, last;
    const char *name, *advice;
} lookalikes[] = {
    {0x2018, 0x201F, "a curly quote", "type a straight \" instead"},
    {0x00A0, 0x00A0, "a non-breaking space", "type a plain space instead"},
    {0x202F, 0x202F, "a non-breaking space", "type a plain space instead"},
    {0x2000, 0x200A, "a typographic space", "type a plain space instead"},
    {0x3000, 0x3000, "a typographic space", "type a plain space instead"},
    {0x200B, 0x200F, "an invisible character", "delete it"},
    {0xFEFF, 0xFEFF, "a byte-order mark, but not at the start", "delete it"},
    {0x2010, 0x2015, "a dash", "type - instead"},
    {0x2212, 0x2212, "a typographic minus", "type - instead"},
    {0x00D7, 0x00D7, "a multiplication sign", "type * instead"},
    {0x2192, 0x2192, "an arrow", "type -> instead"},
};

static token stray_character(lexer *lex)
{
    const char *after = (const char *)lex->start;
    uint32_t code = next_character(&after);
    lex->cursor = (const unsigned char *)after;
    if (code > ' ' && code <= '~')
        return invalid(lex, format(lex->memory, "unexpected character '%c'", (char)code));
    for (const struct lookalike *own = lookalikes; own < lookalikes + LENGTH(lookalikes); own++)
        if (code >= own->first && code <= own->last)
            return invalid(lex, format(lex->memory, "this is %s (U+%04X); %s", own->name, code,
                                       own->advice));
    if (code > 0x7F && lex->cursor == lex->start + 1)
        return invalid(lex, format(lex->memory, "byte 0x%02X is not UTF-8", *lex->start));
    return invalid(lex, format(lex->memory, "unexpected character U+%04X: only comments and paths "
                                            "may hold more than printable ASCII", code));
}

static void add_doc_line(lexer *lex)
{
    const char *start = (const char *)lex->start + strlen("##"), *end = (const char *)lex->cursor;
    if (!lex->next.starts_line || *start == '#')
        return;
    start += *start == ' ';
    while (end > start && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    const char *before = lex->next.doc;
    lex->next.doc = format(lex->memory, "%s%s%.*s", before ? before : "", before ? "\n" : "",
                           (int)(end - start), start);
}

static token next_token(lexer *lex)
{
    const unsigned char *marker;
    for (;;) {
        lex->start = lex->cursor;
        /*!re2c
        re2c:define:YYCTYPE = "unsigned char";
        re2c:define:YYCURSOR = lex->cursor;
        re2c:define:YYLIMIT = lex->limit;
        re2c:define:YYMARKER = marker;
        re2c:yyfill:enable = 0;
        re2c:eof = 0;

        digits = [0-9]+;
        exponent = [eE] [+-]? digits;
        float = (digits "." digits? | "." digits) exponent? | digits exponent;
        integer = digits | '0x' [0-9a-fA-F]+;
        reserved = "if" | "then" | "else" | "and" | "or" | "not" | "as" | "let" | "return"
                 | "scan" | "true" | "false";
        punctuation = [()[\]{}<>,;:.=|&^~+*/%-] | "**" | "//" | "<<" | ">>" | "<=" | ">=" | "=="
                    | "!=" | "->";
        rest_of_line = [^\r\n\x00]*;

        $                       { return finish(lex, TOKEN_END); }
        [ \t\f\v]+              { continue; }
        [\r\n]                  { lex->next.starts_line = true; continue; }
        "##" rest_of_line       { add_doc_line(lex); continue; }
        "#" rest_of_line        { continue; }
        reserved | punctuation  { return finish(lex, TOKEN_SYMBOL); }
        [a-zA-Z_] [a-zA-Z0-9_]* { return finish(lex, TOKEN_NAME); }
        integer                 { return finish(lex, TOKEN_INTEGER); }
        float                   { return finish(lex, TOKEN_FLOAT); }
        (integer | float) [a-zA-Z0-9_.]+ { return invalid(lex, "malformed number"); }
        ["] [^"\r\n\x00]* ["]   { return finish(lex, TOKEN_STRING); }
        ["] [^"\r\n\x00]*       { return invalid(lex, "this path has no closing quote"); }
        "&&"                    { return invalid(lex, "there is no && operator; write `and`"); }
        "||"                    { return invalid(lex, "there is no || operator; write `or`"); }
        "!"                     { return invalid(lex, "there is no ! operator; write `not`"); }
        *                       { return stray_character(lex); }
        */
    }
}

const token *tokenize(arena *memory, const source *file)
{
    const unsigned char *bytes = (const unsigned char *)file->bytes;
    lexer lex = {memory, file, bytes, bytes, bytes + file->length, {.starts_line = true}};
    LIST(token) tokens = {0};
    do
        APPEND(memory, tokens, next_token(&lex));
    while (tokens.items[tokens.count - 1].kind != TOKEN_END);
    return tokens.items;
}
