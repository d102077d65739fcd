#!/bin/sh
# Prints a spec that is large in one way. Usage: spec.sh KIND SIZE.
exec awk -v kind="$1" -v n="$2" '
function repeat(pattern, count, i) { for (i = 1; i <= count; i++) printf pattern, i, i - 1, i - 1 }
BEGIN {
    head = "op f(x: f32) -> f32 "
    if (kind == "ops")
        repeat("op f%d<T: f32 | f64>(x: T) -> T = sum(exp(x) * %d)\n", n)
    if (kind == "bytes") repeat("# %060d\n", n / 63)
    if (kind == "errors") repeat("op f%d(x: f32) -> f32 = helper_%d(x)\nfn help%d(x) = x\n", n)
    if (kind == "errors_in_one_line") repeat("op f%d(x: f32) -> f32 = y ", n)
    if (kind == "nesting") { printf head "= "; repeat("(", n); printf "x"; repeat(")", n) }
    if (kind == "terms") { printf head "= x"; repeat(" + %d", n) }
    if (kind == "lets") { print head "{ let v0 = x"; repeat("let v%d = v%d * x\n", n); print "return v" n " }" }
    if (kind == "lets_along_a_core_axis") {
        print "op f(x: f32[d]) -> f32 { let v0 = x"; repeat("let v%d = v%d * x\n", n)
        print "return sum[d](v" n ") }"
    }
    if (kind == "gradient") { print head "{ let v0 = x"; repeat("let v%d = sin(v%d)\n", n); print "return v" n " }\ngrad f" }
    if (kind == "passes") { print head "{ let v0 = x"; repeat("let v%d = x - sum(v%d)\n", n); print "return v" n " }" }
    if (kind == "scans") { print head "{ let v0 = x"; repeat("let v%d = scan sum(v%d)\n", n); print "return v" n " }" }
    if (kind == "list") { printf head "= [x"; repeat(", 1", n); print "][0]" }
    if (kind == "inlining") { print "fn f0(x) = x * x + 1"; repeat("fn f%d(x) = f%d(f%d(x))\n", n); print head "= f" n "(x)" }
    if (kind == "calls") { print "fn f0(x) = x"; repeat("fn f%d(x) = f%d(x)\n", n); print head "= f" n "(x)" }
    if (kind == "operands") { printf "op f(x: f32"; repeat(", x%d: f32", n - 2); print ") -> f32 = x" }
    if (kind == "variables") { printf "op f<T0: float"; repeat(", T%d: float", n - 1); print ">(x: T0) -> T0 = x" }
    if (kind == "inlining_in_every_variant") {
        print "fn f0(x) = x"; repeat("fn f%d(x) = f%d(f%d(x))\n", n)
        print "op f<A: any, B: any, C: any>(a: A, b: B, c: C) -> A = f" n "(a)"
    }
    if (kind == "large_ops") {
        print "fn g0(x) = x * x + 1"; repeat("fn g%d(x) = g%d(g%d(x))\n", 12)
        repeat("op f%d<A: float, B: integer>(a: A, b: B) -> A = g12(a)\n", n)
    }
    if (kind == "unrolled_ops")
        repeat("op f%d<T: float>(m: T[d, e]) -> T[e] unroll d = 9 | 10 | 11 | 12 | 13 | 14 | 15, " \
               "e = 9 | 10 | 11 | 12 | 13 | 14 | 15 = logsumexp[d](softmax[e](m))\n", n)
}'
