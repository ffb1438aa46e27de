"""Runs the command line, for `python -m cluehunt`."""

from cluehunt.cli import main

main()
