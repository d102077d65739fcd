/* Scenes: seeded choices of shapes, axes, layouts and values for one call of a variant. */
#ifndef SUITE_SCENES_H
#define SUITE_SCENES_H

#include "values.h"

#include <rankwise/recipe.h>

typedef struct dice {
    uint64_t state;
} dice;

/* RANKWISE_TEST_SEED, or 1. */
uint64_t test_seed(void);
/* From 0 to n - 1. */
int64_t roll(dice *random, int64_t n);

typedef enum layout { CONTIGUOUS, STRETCHED, PERMUTED, STRIDED, MIXED_DTYPES, LAYOUT_COUNT } layout;

/* Values close to 1 keep long products in range; wild ones are each dtype's extremes. */
typedef enum mood { NEAR_ONE, SPREAD, WILD } mood;

typedef struct scene {
    layout result_layout;
    mood mood;
    uint32_t reduced_axes;
    rw_tensor inputs[RW_MAX_TENSORS]; /* without data */
    rw_scalar params[RW_MAX_PARAMS];
} scene;

/* The first few scenes are aimed so that, between them, they enter every kernel. The rest go
 * through each layout at each rank, up to one more than the kernels unroll. Meanwhile they go
 * through each recipe, with core sizes of 0, 1 and more where it does not fix them. */
enum { AIMED_SCENES = 7 };
int count_scenes(const rw_variant *variant);
scene make_scene(dice *random, const rw_op *op, const rw_variant *variant, int number);

/* The axes whose bits are set. */
rw_axes axes_of(uint32_t mask);

/* A tensor without data. */
rw_tensor lay_out(dice *random, rw_dtype dtype, rw_shape shape, layout how);
estimate random_value(dice *random, rw_dtype dtype, mood how);
void fill_randomly(dice *random, const rw_tensor *tensor, mood how);

#endif
