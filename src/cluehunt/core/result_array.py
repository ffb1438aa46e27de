"""The base of the arrays that public functions return, which lets pandas take one as a column."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray


class ResultArray(np.ndarray[Any, np.dtype[np.uint8]]):
    """To NumPy it is an array of bytes. In `frame["name"] = array`, it has a value for each puzzle.

    pandas has no public hook for that. But it calls `to_numpy` on any array that has this `_typ`,
    which tests/test_notebooks.py checks.
    """

    _typ = "npy_extension"

    def as_column(self) -> Sequence[object] | None:
        """Returns the value for each puzzle, or None if this is only some slice of a result."""
        raise NotImplementedError

    def to_numpy(self) -> NDArray[Any]:
        values = self.as_column()
        return np.asarray(self) if values is None else np.fromiter(values, object, len(values))

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """What is computed from a result, such as a sum or a mask, is a plain array or number."""
        return array[()] if return_scalar else array
