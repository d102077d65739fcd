"""The package of a user's spec, tests/specs/features.rw, beside the standard one."""

import ast
import inspect
import unittest
from pathlib import Path

import features
import numpy as np
import rankwise as rw
from numpy.testing import assert_array_equal


class OwnLibrary(unittest.TestCase):
    def test_several_results_come_as_a_tuple(self) -> None:
        rest = np.zeros(2, np.int32)
        results = features.divmod(np.array([7, -7], np.int32), 2, out=(None, rest))
        self.assertIs(results[1], rest)
        assert_array_equal(results, [[3, -4], [1, 1]])
        with self.assertRaisesRegex(TypeError, "an array or None for each of 2 results"):
            features.divmod(rest, 2, out=rest)

    def test_a_kept_input_makes_axis_required(self) -> None:
        self.assertEqual(
            str(inspect.signature(features.count_above)),
            "(limit, x, axis, keepdims=False, out=None)",
        )

    def test_params_have_their_types_and_defaults(self) -> None:
        x = np.array([1, 2])
        assert_array_equal(features.affine(x), [3, 6])
        assert_array_equal(features.affine(x, 5, negate=True), [-5, -10])
        self.assertRaisesRegex(TypeError, "times must be an int", features.affine, x, 1.5)
        self.assertRaisesRegex(OverflowError, "times does not fit", features.affine, x, 2**63)

    def test_dtype_chooses_a_result_that_no_input_fixes(self) -> None:
        codes = np.array([-4, 6], np.int8)
        for dtype, wanted in [(None, "f"), (np.float16, "e"), ("f64", "d"), (np.dtype("d"), "d")]:
            result = features.dequantize(codes, 0.5, dtype=dtype)
            assert_array_equal(result, np.array([-2, 3], wanted), strict=True)
        self.assertEqual(features.dequantize(codes, 0.5, out=np.zeros(2)).tolist(), [-2, 3])
        with self.assertRaisesRegex(TypeError, "dtype is int8, which the op cannot give"):
            features.dequantize(codes, 0.5, dtype=codes.dtype)
        with self.assertRaisesRegex(TypeError, "dtype is f16, but out is f64"):
            features.dequantize(codes, 0.5, dtype="f16", out=np.zeros(2))

    def test_a_name_that_is_taken_gets_an_underscore(self) -> None:
        self.assertEqual(
            str(inspect.signature(features.int)), "(new, errno, out_, ctx=2.0, axes=1, out=None)"
        )
        self.assertEqual(features.int(1, 2, out_=3), -2)

    def test_a_doc_stays_text(self) -> None:
        written = 'Déjà vu: */ "quoted" %s /* ??/ and a backslash \\\nA second line.'
        self.assertTrue(features.int.__doc__.startswith(written))

    def test_the_frozen_signatures_stand(self) -> None:
        """A later release may add arguments at the end."""
        for frozen in (Path(__file__).parents[1] / "frozen/python.txt").read_text().splitlines():
            name = frozen.split("(")[0]
            now = f"{name}{inspect.signature(getattr(rw, name))}"
            self.assertTrue(now == frozen or now.startswith(f"{frozen[:-1]}, "), now)

    def test_the_stubs_match_the_functions(self) -> None:
        for package in (rw, features):
            stubs = ast.parse(Path(f"{package.__file__}i").read_text(encoding="utf-8"))
            functions = {
                each.name: each for each in stubs.body if isinstance(each, ast.FunctionDef)
            }
            self.assertCountEqual(functions, package.__all__)
            for name, stub in functions.items():
                real = getattr(package, name)
                for argument in (*stub.args.posonlyargs, *stub.args.args, *stub.args.kwonlyargs):
                    self.assertIsNotNone(argument.annotation)
                    argument.annotation = None
                self.assertEqual(f"({ast.unparse(stub.args)})", str(inspect.signature(real)))
                if not name.endswith("_threads"):
                    self.assertEqual(ast.get_docstring(stub), inspect.getdoc(real))
