/* Lloyd's k-means on generated points. No points x clusters matrix is ever stored. */
#include "common.h"

#include <kmeans_ops.h>
#include <math.h>
#include <rw_ops.h>
#include <string.h>

enum { POINTS = 100000, CLUSTERS = 4, ROUNDS = 8 };

static const float true_centres[CLUSTERS][2] = {{0, 0}, {5, 1}, {1, 6}, {7, 7}};
static float points[POINTS][2];

int main(void)
{
    for (int i = 0; i < POINTS; i++)
        for (int d = 0; d < 2; d++)
            points[i][d] = true_centres[i % CLUSTERS][d] + random_number() + random_number();
    float centres[CLUSTERS][2];
    int64_t numbers[CLUSTERS] = {0, 1, 2, 3};
    memcpy(centres, points, sizeof centres);

    /* A kept input has an axis of size 1 where the other side has its items. */
    const rw_tensor each_point = rw_tensor_wrap(points, RW_F32, RW_SHAPE(POINTS, 1, 2));
    const rw_tensor all_points = rw_tensor_wrap(points, RW_F32, RW_SHAPE(POINTS, 2));
    const rw_tensor each_cluster = rw_tensor_wrap(numbers, RW_I64, RW_SHAPE(CLUSTERS, 1));
    const rw_tensor each_centre = rw_tensor_wrap(centres, RW_F32, RW_SHAPE(CLUSTERS, 1, 2));
    rw_tensor all_centres = rw_tensor_wrap(centres, RW_F32, RW_SHAPE(CLUSTERS, 2));
    float spread = 0;
    rw_tensor mean = rw_tensor_wrap(&spread, RW_F32, RW_SCALAR), labels = RW_NEW, sqdists = RW_NEW;
    for (int round = 1; round <= ROUNDS; round++) {
        must(kmeans_assign(NULL, &labels, &sqdists, &each_point, &all_centres, RW_AXES(1)));
        must(kmeans_recentre(NULL, &all_centres, &each_cluster, &each_centre, &labels, &all_points,
                             RW_AXES(1)));
        must(rw_mean(NULL, &mean, &sqdists, RW_ALL_AXES));
        printf("Round %d: the mean squared distance is %.4f\n", round, spread);
    }
    must(rw_tensor_print(stdout, &all_centres));
    rw_tensor_free(&labels);
    rw_tensor_free(&sqdists);

    float error = 0;
    for (int c = 0; c < CLUSTERS; c++)
        error += hypotf(centres[c][0] - true_centres[c][0], centres[c][1] - true_centres[c][1]);
    expect_below("The centres' total distance from the true ones", error, 0.1);
    return 0;
}
