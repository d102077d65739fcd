/* The parser: tokens become a tree. parser.c moves through the tokens; declarations.c and
 * expressions.c hold the grammar. */
#ifndef GEN_PARSER_H
#define GEN_PARSER_H

#include "lexer.h"
#include "tree.h"

/* Adds a file's declarations. After a syntax error it goes on from the next declaration. */
void parse_file(reporter *report, const source *file, declaration_list *declarations);

/* ---- For the grammar ---- */

typedef struct parser {
    arena *memory;
    reporter *report;
    const token *first, *next;
    declaration *current;
    int nesting;
} parser;

/* Whether a token is this symbol, or this word. */
bool is(const token *candidate, const char *spelling);
bool accept(parser *p, const char *spelling);
void expect(parser *p, const char *spelling);
name expect_name(parser *p, const char *wanted);
noreturn void fail_expecting(parser *p, const char *wanted);

/* For `while (list_goes_on(p, ")", items.count))`: handles the commas and the closing symbol. */
bool list_goes_on(parser *p, const char *closing, int count);

/* Fails if a list of a declaration has no room for another item. */
void check_room(parser *p, int count);

/* From `start` through the last token taken. */
span taken_since(const parser *p, span start);

/* Whether a token opens a line with what can only be a new declaration. */
bool opens_declaration(const token *candidate);

expr *parse_expression(parser *p);
expr *parse_type(parser *p);
expr *parse_call(parser *p, name callee);
int parse_size(parser *p);
written_axis parse_axis(parser *p);

#endif
