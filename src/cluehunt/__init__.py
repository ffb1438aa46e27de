"""A workbench for hunting extreme Sudoku puzzles.

The public API is the names in `__all__`, which are listed in __init__.pyi. All submodules are
private, except for `cluehunt.contest`.
"""

import lazy_loader

from cluehunt.system.version import __version__ as __version__

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
