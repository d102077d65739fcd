/* Single elements, handled in plain scalar C that shares nothing with the kernels. */
#ifndef SUITE_VALUES_H
#define SUITE_VALUES_H

#include <rankwise.h>

/* What a kernel may compute: `real` give or take `error`, or the integer `bits`. */
typedef struct estimate {
    double real, error;
    uint64_t bits;   /* extended to 64 */
    bool unsure;     /* rounding decides too much of it for it to be checked */
    float growth;    /* of a reduction's product: log2 of that of its factors that exceed 1 */
    double if_fused; /* of a product: its further error if a sum takes it unrounded; may be inf */
} estimate;

bool is_float(rw_dtype dtype);
bool is_signed(rw_dtype dtype);
/* A complex element is two parts, and any other is one. An estimate is of one part. */
int parts_in(rw_dtype dtype);
rw_dtype part_dtype(rw_dtype dtype);
/* The distance from x to the next float of a dtype. */
double spacing(double x, rw_dtype dtype);
double round_to(long double x, rw_dtype dtype);
uint64_t wrap_to(uint64_t bits, rw_dtype dtype);

/* From an extended integer's bits, or a double's. */
estimate estimate_of(rw_dtype dtype, uint64_t bits);
/* -0 is not 0, and all NaNs are alike. */
bool identical(estimate a, estimate b);
/* As `as` converts. It leaves `error` behind. */
estimate convert_value(estimate value, rw_dtype from, rw_dtype to);

/* These number all the parts of a tensor's elements, in row-major order. */
int64_t count_parts(const rw_tensor *tensor);
estimate read_part(const rw_tensor *tensor, int64_t position);
void write_part(const rw_tensor *tensor, int64_t position, estimate value);
/* That part of the tensor, were it first converted to `dtype`. */
estimate read_part_as(const rw_tensor *tensor, int64_t position, rw_dtype dtype);

int64_t count_elements(const rw_tensor *tensor);
/* Of the element at a row-major position. */
int64_t offset_of(const rw_tensor *tensor, int64_t position);

typedef struct words {
    char text[1024];
} words;

__attribute__((format(printf, 2, 3))) void add_words(words *so_far, const char *format, ...);
words value_words(estimate value, rw_dtype dtype);
/* "element 3", or "the real part of element 3" */
words place_words(int64_t position, rw_dtype dtype);

/* Zeroed; ends the test if there is no memory. */
void *allocate(int64_t count, size_t size);

#endif
