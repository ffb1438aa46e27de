"""Runs a hunt, which applies moves to a campaign's puzzles and feeds the finds back in.

A `Strategy` says where to look next, and the `TimePolicy` chooses among the strategies. The
`Recorder` stores what they find, and the campaign's `Objective` says what each find is worth. One
thread, the coordinator, runs all four, and hands the searching to workers.

These terms recur throughout the package:

- A job is one move on the puzzles of one size, such as `39:3`, or one strategy, such as `walk`.
- The frontier holds, for each job, the stored puzzles that the job has yet to run on.
- The top score is the best stored score, capped at the objective's `top_score_cap`.
- The least score is the lowest score that a find may have and still be stored.
- A family is a set of puzzles that are sure to score alike, and so are rated only once.
- A multi is a puzzle that has several solutions, and gains more if any one clue is deleted.
"""
