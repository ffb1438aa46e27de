"""Looking into a campaign: exporting its puzzles, tracing them, listing its lists, verifying it.

This lies above `hunt`, because the campaign's objective and its strategies each have a say.
"""
