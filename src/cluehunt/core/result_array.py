"""The base class of the arrays that can be assigned to a pandas column, such as batches."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray


class ResultArray(np.ndarray[Any, np.dtype[np.uint8]]):
    """An array of bytes that gives pandas one value for each puzzle in `frame["name"] = array`.

    pandas has no public hook for that. But it calls `to_numpy` on any array whose `_typ` is
    "npy_extension", and tests/test_notebooks.py checks that it still does.
    """

    _typ = "npy_extension"

    def as_column(self) -> Sequence[object] | None:
        """Returns one value for each puzzle, or None if this is a slice of another shape."""
        raise NotImplementedError

    def to_numpy(self) -> NDArray[Any]:
        values = self.as_column()
        return np.asarray(self) if values is None else np.fromiter(values, object, len(values))

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """Makes whatever NumPy computes from this array, such as a sum, a plain array or number."""
        return array[()] if return_scalar else array
