/* A tour of Rankwise: five jobs that tensor libraries often get wrong, then an op of your own. */
#include "common.h"

#include <rw_ops.h>
#include <tour_ops.h>

#define F32(shape, ...) rw_tensor_wrap((float[]){__VA_ARGS__}, RW_F32, shape)

static void must_refuse(const char *call, rw_status status)
{
    if (status == RW_OK) {
        fprintf(stderr, "%s was not refused\n", call);
        exit(EXIT_FAILURE);
    }
    printf("%s is refused with %s:\n%s\n", call, rw_status_name(status), rw_last_error());
}

static void show(const char *label, const rw_tensor *tensor)
{
    printf("%s:\n", label);
    must(rw_tensor_print(stdout, tensor));
}

static void batch_axis(void)
{
    puts("\n1. A batch axis that only one operand has\n");
    rw_tensor x = F32(RW_SHAPE(1, 2, 1), 0, 1), y = F32(RW_SHAPE(1, 1, 3), 0, 1, 2);
    rw_tensor p = F32(RW_SHAPE(2, 1, 1), 1, 2), sums = RW_NEW;
    must(rw_gauss_sum(NULL, &sums, &x, &y, &p, RW_AXES(2)));
    show("sum(exp(-p * (x - y)^2)) for x = [0, 1] and y = [0, 1, 2]; a row for p = 1 and for p = 2",
         &sums);
    rw_tensor_free(&sums);
}

static void column_means(void)
{
    puts("\n2. Column means\n");
    rw_tensor x = F32(RW_SHAPE(2, 3), 1, 2, 3, 5, 8, 4), means = RW_NEW;
    show("x", &x);
    must(rw_mean(NULL, &means, &x, RW_AXES(0)));
    show("its column means", &means);
    must(rw_subtract(NULL, &x, &x, &means));
    show("x less those, in place", &x);
    rw_tensor_free(&means);

    rw_tensor counts = rw_tensor_wrap((int32_t[]){1, 2, 3, 2, 2, 4}, RW_I32, RW_SHAPE(2, 3));
    must(rw_mean(NULL, &means, &counts, RW_AXES(0)));
    show("the column means of i32 [[1, 2, 3], [2, 2, 4]]", &means);
    rw_tensor_free(&means);
}

static void matrix_plus_vector(void)
{
    puts("\n3. A matrix plus a vector\n");
    rw_tensor square = F32(RW_SHAPE(2, 2), 1, 2, 3, 4),
              wide = F32(RW_SHAPE(2, 3), 1, 2, 3, 4, 5, 6);
    rw_tensor vector = F32(RW_SHAPE(2), 10, 20);
    must(rw_add(NULL, &square, &square, &vector));
    show("[[1, 2], [3, 4]] + [10, 20]; the vector lines up with the last axis", &square);
    must_refuse("(2, 3) + (2)", rw_add(NULL, &wide, &wide, &vector));
}

static void trailing_sums(void)
{
    puts("\n4. Sums over trailing axes\n");
    rw_tensor x = F32(RW_SHAPE(2, 3, 2), 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12);
    rw_tensor two = F32(RW_SHAPE(2), 0, 0), six = F32(RW_SHAPE(6), 0, 0, 0, 0, 0, 0);
    must(rw_sum(NULL, &two, &x, RW_TRAILING_AXES));
    show("1 to 12 as (2, 3, 2), summed into (2)", &two);
    must_refuse("Summing it into (6)", rw_sum(NULL, &six, &x, RW_TRAILING_AXES));
    show("and that result is untouched", &six);
}

static void iterator(void)
{
    puts("\n5. Walking several tensors at once\n");
    const char *const names[] = {"row", "column"};
    rw_tensor row = F32(RW_SHAPE(3), 1, 2, 3), column = F32(RW_SHAPE(2, 1), 10, 20);
    const rw_tensor *tensors[] = {&row, &column};
    rw_iter it;
    must(rw_iter_init(&it, 2, tensors));
    while (rw_iter_next(&it)) {
        printf("at (%d, %d):", (int)it.index[0], (int)it.index[1]);
        for (int t = 0; t < 2; t++)
            printf(" %s[%d] = %g", names[t], (int)it.offsets[t],
                   ((const float *)tensors[t]->data)[it.offsets[t]]);
        putchar('\n');
    }
}

static void own_op(void)
{
    puts("\n6. An op of your own: edit examples/tour.rw, and run `ninja demo` again\n");
    rw_tensor a = F32(RW_SHAPE(2, 2), 3, 4, 1, 0), b = F32(RW_SHAPE(2), 0, 2), cosines = RW_NEW;
    must(tour_cosine(NULL, &cosines, &a, &b, RW_AXES(-1)));
    show("the cosines of [[3, 4], [1, 0]] with [0, 2]", &cosines);
    rw_tensor_free(&cosines);
}

int main(void)
{
    printf("Rankwise %s, on %s kernels\n", RW_VERSION, rw_isa_name(rw_context_isa(NULL)));
    batch_axis();
    column_means();
    matrix_plus_vector();
    trailing_sums();
    iterator();
    own_op();
    return EXIT_SUCCESS;
}
