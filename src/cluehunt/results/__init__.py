"""Looking into a campaign: exporting its puzzles, tracing them, listing its lists, verifying it.

This package is layered above `hunt`, because it consults the campaign's objective and strategies.
"""
