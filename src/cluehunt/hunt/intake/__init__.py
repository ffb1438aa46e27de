"""How the results of a hunt's moves get their scores, and are stored.

`by_size` is for scores that follow from the number of clues, `rated` for those that the workers
compute, and `outside` for those of an outside rater.
"""
