"""The ladder: down to a floor and up again, one clue at a time, over a directory of lists."""
