"""A workbench for hunting extreme Sudoku puzzles.

The names in `__all__`, which __init__.pyi lists, are the public API. The modules are private.
"""

import lazy_loader

from cluehunt.system.version import __version__ as __version__

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
