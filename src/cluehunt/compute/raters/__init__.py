"""Outside raters: other programs, or a user's function, that say how hard a puzzle is."""
