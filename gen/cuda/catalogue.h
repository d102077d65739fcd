/* Which CUDA kernels a library has. Twins are compiled once, whatever ops they belong to. */
#ifndef GEN_CUDA_CATALOGUE_H
#define GEN_CUDA_CATALOGUE_H

#include "library.h"

/* The skeletons, filled in with one program. It is described as its first user has it. */
typedef struct instance {
    const op *routine;
    const variant *typed;
    const program *whole;
    const char *kind;   /* of skeletons: map, lines or pairs */
    const char *symbol; /* of its rw_cuda_program. It stays the same when other ops change. */
    string_list users;  /* ops */
} instance;

typedef LIST(instance *) instance_list;

/* The instances that just the same ops use. Each group is a file, so a program links no kernel that
 * its ops lack. */
typedef struct instance_group {
    const char *name;
    const op *owner; /* NULL if there are several */
    instance_list instances;
} instance_group;

typedef struct cuda_catalogue {
    instance_list *by_op; /* of every variant of every routine, in order */
    LIST(instance_group *) groups;
} cuda_catalogue;

cuda_catalogue list_instances(arena *memory, const library *whole);

/* Without repeats. */
instance_list distinct_instances(arena *memory, instance_list all);

#endif
