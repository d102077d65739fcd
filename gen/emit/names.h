/* How generated files name things. */
#ifndef GEN_NAMES_H
#define GEN_NAMES_H

#include "library.h"

/* img_normalize */
const char *op_symbol(arena *memory, const library *whole, const op *own);
/* img_0kernels_normalize. No op's name starts with a digit, so no op's symbol is this. */
const char *private_symbol(arena *memory, const library *whole, const char *kind, const op *own);

/* Lists the ops that share some kernels. An op's uses come one after another. */
void add_user(arena *memory, string_list *users, const op *own);
/* For the file of what just those ops share. No op can have that name. */
const char *group_name(arena *memory, string_list users);

/* rw_status img_normalize(rw_context *ctx, ...), and then `ending`. */
void put_prototype(text *out, const library *whole, const op *own, const char *ending);
const char *tensor_variable(arena *memory, const op *own, int t);

/* RW_F32 */
const char *dtype_symbol(arena *memory, dtype type);
/* An rw_scalar's initialiser. */
const char *scalar_initialiser(arena *memory, dtype type, const char *value);
const char *truth(bool value);
string_list decimals(arena *memory, const int *numbers, int count);

/* "d", or "3" for a core axis that has no name. */
const char *core_name(arena *memory, const op *own, int number);
/* "[e, d]", or nothing for a tensor without core axes. */
const char *core_suffix(arena *memory, const op *own, int t);

/* add(f32, f32) -> f32 */
const char *variant_title(arena *memory, const op *own, const variant *typed);

/* A spec's path from the root spec's directory, which is the same wherever the generator runs. */
const char *spec_name(arena *memory, const library *whole, const source *file);

/* A comment with an op's own text. It has no line numbers, so that adding one op to a file does
 * not recompile those below it. */
void quote_declarations(text *out, const library *whole, const op *own);

#endif
