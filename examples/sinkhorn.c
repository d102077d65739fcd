/* Sinkhorn's iteration in the log domain, in memory that grows with the points and not the pairs.
 */
#include "common.h"

#include <math.h>
#include <sinkhorn_ops.h>

enum { POINTS = 1500, ROUNDS = 60 };
#define EPS 0.05

static const float shift[2] = {2, -1};
static float x[POINTS][2], y[POINTS][2], f[POINTS], g[POINTS], masses[POINTS], targets[POINTS][2];

/* Sets the potentials of `own` from those of `other`. */
static void balance(float (*own)[2], float *own_potentials, float (*other)[2], float *potentials)
{
    const rw_tensor each = rw_tensor_wrap(own, RW_F32, RW_SHAPE(POINTS, 1, 2));
    const rw_tensor all = rw_tensor_wrap(other, RW_F32, RW_SHAPE(POINTS, 2));
    const rw_tensor given = rw_tensor_wrap(potentials, RW_F32, RW_SHAPE(POINTS));
    rw_tensor found = rw_tensor_wrap(own_potentials, RW_F32, RW_SHAPE(POINTS));
    must(sinkhorn_potential(NULL, &found, &each, &all, &given, EPS, RW_AXES(1)));
}

static void transport(void)
{
    const rw_tensor each = rw_tensor_wrap(x, RW_F32, RW_SHAPE(POINTS, 1, 2));
    const rw_tensor each_f = rw_tensor_wrap(f, RW_F32, RW_SHAPE(POINTS, 1));
    const rw_tensor all = rw_tensor_wrap(y, RW_F32, RW_SHAPE(POINTS, 2));
    const rw_tensor all_g = rw_tensor_wrap(g, RW_F32, RW_SHAPE(POINTS));
    rw_tensor mass = rw_tensor_wrap(masses, RW_F32, RW_SHAPE(POINTS));
    rw_tensor target = rw_tensor_wrap(targets, RW_F32, RW_SHAPE(POINTS, 2));
    must(sinkhorn_transport(NULL, &mass, &target, &each, &each_f, &all, &all_g, EPS, RW_AXES(1)));
}

int main(void)
{
    /* y is x moved, so the best plan moves every point alike, give or take the blur of EPS. */
    for (int i = 0; i < POINTS; i++) {
        for (int d = 0; d < 2; d++) {
            x[i][d] = random_number() / 2;
            y[i][d] = x[i][d] + shift[d];
        }
    }
    for (int round = 0; round < ROUNDS; round++) {
        balance(x, f, y, g);
        balance(y, g, x, f);
    }
    transport();

    double imbalance = 0, detour = 0;
    for (int i = 0; i < POINTS; i++) {
        imbalance += fabsf(masses[i] - 1) / POINTS;
        detour += hypotf(targets[i][0] - y[i][0], targets[i][1] - y[i][1]) / POINTS;
    }
    expect_below("The mean error in a point's mass", imbalance, 1e-3);
    expect_below("The mean distance from a point's target to its own image", detour, 0.15);
    return 0;
}
