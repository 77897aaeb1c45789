"""Loops that Numba compiles, once there is enough work to pay for loading it.

A sentence or a small file is quicker interpreted. Both ways give the same numbers, if a kernel
keeps to operations that NumPy's scalars and Numba treat alike: `int()` a byte before arithmetic
on it, and never mix a float32 with a Python float, nor a uint64 with a Python int.
"""

from collections.abc import Callable
from functools import update_wrapper
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")
_Function = TypeVar("_Function", bound=Callable[..., Any])

_unregistered: list[Callable[..., Any]] = []


class Kernel(Generic[_Arguments, _Result]):
    expects_much_work = False  # in this process, so that none is interpreted

    def __init__(self, function: Callable[_Arguments, _Result], after: int, options: dict) -> None:
        update_wrapper(self, function)
        self.function, self.items_left, self._options = function, after, options
        self._compiled: Callable[_Arguments, _Result] | None = None

    def __call__(self, *arguments: _Arguments.args, **named: _Arguments.kwargs) -> _Result:
        self.items_left -= len(arguments[0])  # type: ignore[arg-type]
        if self.items_left >= 0 and not self.expects_much_work:
            with np.errstate(over="ignore"):
                return self.function(*arguments, **named)
        self._compiled = self._compiled or _compile(self.function, self._options)
        return self._compiled(*arguments, **named)


def kernel(
    compile_after: int, any_order: bool = False
) -> Callable[[Callable[_Arguments, _Result]], Kernel[_Arguments, _Result]]:
    """Interpreted until the lengths of its first arguments add up to `compile_after`.

    `any_order` lets sums be reordered for speed. That shows in no result, if float32 products
    are summed as float64 and the sum is rounded to float32.
    """
    options = {"fastmath": {"reassoc", "contract"}} if any_order else {}
    return lambda function: Kernel(function, compile_after, options)


def subroutine(function: _Function) -> _Function:
    """A function that kernels call. Keep it in their file, which is all that the cache watches."""
    _unregistered.append(function)
    return function


def load_compiler() -> None:
    """For a process that is idle now and will have much work: Numba takes a second to load."""
    Kernel.expects_much_work = True
    _length(np.zeros(0))


@kernel(compile_after=0)
def _length(items: np.ndarray) -> int:
    return len(items)


def _compile(function: Callable[..., Any], options: dict) -> Callable[..., Any]:
    import numba
    from numba.extending import register_jitable

    while _unregistered:
        register_jitable(forceinline=True)(_unregistered.pop())
    try:
        return numba.njit(function, cache=True, **options)
    except RuntimeError:  # there is no folder that it may write its cache to
        return numba.njit(function, **options)
