"""A workbench for hunting extreme Sudoku puzzles.

The names in `__all__`, which __init__.pyi lists, are the public API. The modules are private.
"""

import lazy_loader

__version__ = "0.1.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
