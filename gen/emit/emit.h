/* The files that a library becomes, its kernels aside. */
#ifndef GEN_EMIT_H
#define GEN_EMIT_H

#include "cpu/kernels.h"
#include "cuda/catalogue.h"
#include "names.h"

/* LIBRARY_ops.h */
void write_header(text *out, const library *whole);
/* table.c: the reflection table. It stands apart so that a program links only the ops it names. */
void write_table(text *out, const library *whole);
/* ops/OP.c: an op's descriptor and its function. */
void write_descriptor(text *out, const library *whole, const op *own, const op_kernels *kernels,
                      instance_list on_cuda);
/* Within that, the `recipes` member of a variant. */
void put_recipes(text *out, const op *own, const variant *typed);
/* checks.c: the formulas and the examples, as data for the test suite. */
void write_checks(text *out, const library *whole);

/* Paths are as Ninja will see them, from the directory where it runs. */
typedef struct build_paths {
    bool standalone;    /* else a larger build includes kernels.ninja */
    const char *prefix; /* where Rankwise is installed, for a standalone build */
    const char *directory;
    string_list specs;                 /* the root first */
    string_list outputs;               /* within the directory */
    string_list kernels, cuda_kernels; /* the stems of their files */
} build_paths;

/* kernels.ninja */
void write_manifest(text *out, const library *whole, const build_paths *paths);
/* cuda.ninja */
void write_cuda_manifest(text *out, const library *whole, const build_paths *paths);
/* build.ninja, for a standalone build. */
void write_build_file(text *out, const library *whole, const build_paths *paths);

/* What rankwise-gen --explain prints. */
void write_explanation(text *out, const library *whole);

/* An op's doc, from whichever of its declarations have one. */
const char *doc_of(arena *memory, const op *own);

#endif
