"""Lets PyTorch differentiate through an op whose spec has a `grad` line."""

import functools
import inspect
import sys
from collections.abc import Callable
from typing import Any

import torch

from ._functions import Op, ops_by_python_name

__all__ = ["differentiable"]

Function = Callable[..., Any]


def options_for(op: Op, values: dict[int, Any]) -> dict[str, Any]:
    """Params and axes by name, from their slots counted after the inputs."""
    slots = {each.name: each.slot - len(op.inputs) for each in op.arguments}
    return {name: values[slot] for name, slot in slots.items() if slot in values}


class Call(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(ctx: Any, run: Function, gradients: dict[int, Function], *inputs: Any) -> Any:
        ctx.gradients = gradients
        ctx.scalars = [None if torch.is_tensor(each) else each for each in inputs]
        ctx.save_for_backward(*(each if torch.is_tensor(each) else None for each in inputs))
        results = run(*detached(inputs))
        listed = results if isinstance(results, tuple) else (results,)
        ctx.floating = [each.is_floating_point() for each in listed]
        return results

    @staticmethod
    @torch.autograd.function.once_differentiable  # type: ignore[untyped-decorator]
    def backward(ctx: Any, *cotangents: Any) -> Any:
        saved = zip(ctx.saved_tensors, ctx.scalars, strict=True)
        arguments = detached(
            [scalar if tensor is None else tensor for tensor, scalar in saved]
            + [each for each, floating in zip(cotangents, ctx.floating, strict=True) if floating]
        )
        needed = enumerate(ctx.needs_input_grad[2:])
        return (
            None,
            None,
            *(ctx.gradients[i](*arguments) if wanted else None for i, wanted in needed),
        )


def detached(values: Any) -> list[Any]:
    return [each.detach() if torch.is_tensor(each) else each for each in values]


def differentiable(function: Function) -> Function:
    """Gives a function like the op's, but for `out`, that takes tensors which require gradients."""
    package, ops = sys.modules[__package__], ops_by_python_name()
    name = getattr(function, "__name__", "")
    if name not in ops or getattr(package, name) is not function:
        raise TypeError(f"{function!r} is not an op of {__package__}")
    op = ops[name]
    gradients = {
        each.gradient_input: (each, getattr(package, own))
        for own, each in ops.items()
        if each.gradient_of == op.name
    }
    if not gradients:
        raise TypeError(f"{name} has no gradients; its spec needs the line: grad {op.name}")
    signature = inspect.signature(function)
    count = len(op.inputs)

    @functools.wraps(function)
    def call(*positional: Any, **named: Any) -> Any:
        given = signature.bind(*positional, **named).arguments
        if given.get("out") is not None:
            raise TypeError(f"{name}: a differentiable call takes no out")
        slots = {each.slot: given[each.name] for each in op.arguments if each.name in given}
        values = {slot - count: value for slot, value in slots.items() if slot >= count}
        inputs = [
            slots[i] if type(slots[i]) in (bool, int, float) else torch.as_tensor(slots[i])
            for i in range(count)
        ]
        for i, each in enumerate(inputs):
            if getattr(each, "requires_grad", False) and i not in gradients:
                raise TypeError(f"{name} has no gradient with respect to {op.inputs[i].name}")
        return Call.apply(
            functools.partial(function, **options_for(op, values)),
            {
                i: functools.partial(run, **options_for(own, values))
                for i, (own, run) in gradients.items()
            },
            *inputs,
        )

    return call
