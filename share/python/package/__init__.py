"""Broadcast and reduce kernels that Rankwise generated from a spec.

Each op is a function. It takes arrays with the buffer protocol or DLPack, and Python scalars, and
gives arrays of the type of its first array.
"""

from . import _core, _functions
from ._core import get_threads as get_threads
from ._core import set_threads as set_threads

__version__ = _core.VERSION

_functions.define_in(globals())
