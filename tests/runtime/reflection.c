/* Finding, describing and calling ops by descriptor. */
#include "support/tensors.h"

#include <features_ops.h>

Test(reflection, describes_an_op)
{
    const rw_op *op = rw_find_op(rw_ops, "layer_norm");
    cr_assert(op && op->has_axes && op->input_count == 3 && op->result_count == 1);
    cr_expect_str_eq(op->inputs[1].name, "weight");
    cr_expect_not(op->results[0].reduced);
    cr_assert_eq(op->param_count, 1);
    cr_expect_str_eq(op->params[0].name, "eps");
    cr_expect(op->params[0].has_default && op->params[0].default_value.f64 == 1e-5);
    cr_assert_eq(op->variant_count, 4);
    cr_expect_eq(op->variants[2].dtypes[3], RW_F32);
    cr_expect_null(rw_find_op(rw_ops, "layer"));
    cr_expect_null(rw_find_op(rw_ops, NULL));
}

Test(reflection, every_standard_op_has_a_doc)
{
    for (const rw_op *const *op = rw_ops; *op; op++)
        cr_expect((*op)->doc[0], "%s has no doc", (*op)->name);
}

Test(reflection, a_doc_arrives_as_it_was_written)
{
    cr_expect_str_eq(rw_find_op(features_ops, "int")->doc,
                     "Déjà vu: */ \"quoted\" %s /* ?\?/ and a backslash \\\nA second line.");
}

Test(reflection, infer_describes_results_without_data)
{
    rw_tensor x = rw_tensor_wrap(NULL, RW_I32, RW_SHAPE(5, 1, 7)), means = RW_NEW;
    const rw_op *mean = rw_find_op(rw_ops, "mean");
    ASSERT_OK(
        rw_infer(mean, (rw_tensor *[]){&means}, (const rw_tensor *[]){&x}, NULL, RW_AXES(-1)));
    EXPECT_SHAPE(&means, 5, 1);
    cr_expect(means.dtype == RW_F64 && !means.data);
    EXPECT_REFUSAL(
        rw_infer(mean, (rw_tensor *[]){&means}, (const rw_tensor *[]){&x}, NULL, RW_AXES(0)),
        RW_ERR_SHAPE, "mean: out has shape (5, 1), but the result has shape (1, 7)");
}

static rw_status infer_for(const rw_op *op, const rw_tensor *first, const rw_tensor *others,
                           rw_tensor *result)
{
    const rw_tensor *inputs[RW_MAX_TENSORS] = {first};
    for (int t = 1; t < op->input_count; t++)
        inputs[t] = others;
    *result = (rw_tensor)RW_NEW;
    return rw_infer(op, &result, inputs, NULL, RW_ALL_AXES);
}

/* Only inputs that have data can take the shortcut. */
static void infer_with_and_without_data(const rw_op *op, rw_dtype dtype, rw_shape others)
{
    int64_t room[2 * 6];
    const rw_shape first = RW_SHAPE(2, 1, 3);
    const rw_tensor with[] = {rw_tensor_wrap(room, dtype, first),
                              rw_tensor_wrap(room, dtype, others)};
    const rw_tensor without[] = {rw_tensor_wrap(NULL, dtype, first),
                                 rw_tensor_wrap(NULL, dtype, others)};
    rw_tensor got, wanted;
    cr_assert_eq(infer_for(op, with, with + 1, &got), infer_for(op, without, without + 1, &wanted));
    cr_expect(got.dtype == wanted.dtype && got.rank == wanted.rank && !got.data &&
                  !memcmp(got.shape, wanted.shape, sizeof got.shape) &&
                  !memcmp(got.strides, wanted.strides, sizeof got.strides),
              "%s of %s", op->name, rw_dtype_name(dtype));
}

Test(reflection, infer_says_the_same_of_inputs_without_data)
{
    const rw_shape others[] = {RW_SHAPE(2, 1, 3), RW_SHAPE(3), RW_SCALAR,
                               RW_SHAPE(2, 1),    RW_SHAPE(2), RW_SHAPE(1, 1, 1, 3)};
    for (const rw_op *const *op = rw_ops; *op; op++)
        for (rw_dtype dtype = RW_BOOL; (*op)->result_count == 1 && dtype <= RW_C128; dtype++)
            for (int s = 0; s < LENGTH(others); s++)
                infer_with_and_without_data(*op, dtype, others[s]);
}

Test(reflection, call_takes_params_or_their_defaults)
{
    const rw_tensor *inputs[] = {VECTOR(RW_F32, 1, 3)};
    rw_tensor *results[] = {blank(RW_F32, RW_SCALAR)};
    const rw_op *var = rw_find_op(rw_ops, "var");
    ASSERT_OK(rw_call(NULL, var, results, inputs, NULL, RW_ALL_AXES));
    EXPECT_VALUES(results[0], 1);
    ASSERT_OK(rw_call(NULL, var, results, inputs, &(rw_scalar){.f64 = 1}, RW_ALL_AXES));
    EXPECT_VALUES(results[0], 2);
}

Test(reflection, call_refuses_null_pointers)
{
    const rw_tensor *inputs[] = {VECTOR(RW_I8, 1)};
    rw_tensor *results[] = {new_result()};
    const rw_op *op = rw_find_op(features_ops, "dequantize");
    EXPECT_REFUSAL(rw_call(NULL, NULL, results, inputs, NULL, RW_ALL_AXES), RW_ERR_ARGUMENT,
                   "rw_call: op is a null pointer");
    EXPECT_REFUSAL(rw_call(NULL, op, results, NULL, NULL, RW_ALL_AXES), RW_ERR_ARGUMENT,
                   "dequantize: inputs is a null pointer");
    EXPECT_REFUSAL(rw_call(NULL, op, results, inputs, NULL, RW_ALL_AXES), RW_ERR_ARGUMENT,
                   "dequantize: params is null, but scale has no default");
}

Test(reflection, finds_the_variant_that_dtypes_promote_to)
{
    const rw_op *add = rw_find_op(rw_ops, "add");
    cr_expect_eq(rw_find_variant(add, (rw_dtype[]){RW_I8, RW_U8})->dtypes[2], RW_I16);
    cr_expect_null(rw_find_variant(add, (rw_dtype[]){RW_I8, RW_U64}));
}
