"""The examples at the end of each command's help. Each is a comment and a command line."""

EXAMPLES = {
    "hunt": {
        "Hunt 39s and 40s for ten minutes": "hunt mine --time 10m",
        "Go on until a whole day brings no 39 that is unpublished": (
            "hunt mine --known published.txt --idle 1d"
        ),
        "Hunt 17s": "hunt few --goal low --time 1h",
        "Hunt hard puzzles": "hunt hardest --goal hard --time 1h",
    },
    "status": {
        "See whether the campaign is still finding": "status mine",
        "Keep an eye on a hunt that runs in another window": "status mine --watch",
    },
    "report": {"Write a page to open in a browser": "report mine -o mine.html"},
    "export": {
        "List the 39s that no list holds": "export mine --clues 39 --new",
        "Write the finds of the last two days as a post": "export mine --since 2d --format forum",
    },
    "trace": {"See how the puzzle in a file was found": "trace mine find.txt --changes"},
    "verify": {"Check a campaign before you post from it": "verify mine"},
    "merge": {"Make a backup, even while the hunt runs": "merge backup mine --trust"},
    "lists": {"See which lists decide what is new": "lists mine"},
    "climb": {"Run one pass from some 39s": "climb ladder --seed 39s.txt --floor 37 --passes 1"},
    "near": {
        "Delete two clues, and add any number": "near --minus 2 39s.txt",
        "Look for 17s next to some 18s": "near --minus 2 --plus 1 18s.txt",
    },
    "minus": {"Count the subsets with two clues fewer": "minus 2 --count 39s.txt"},
    "plus": {"Add up to one clue to each subset": "plus 1 subsets.txt"},
    "minimize": {"Find the large minimal puzzles inside": "minimize --min-clues 38 39s.txt"},
    "twins": {"List the twins of some 39s": "twins 39s.txt"},
    "swaps": {"Keep only the large results": "swaps --min-clues 38 39s.txt"},
    "fill": {"Try every digit for each x of a puzzle": "fill marked.txt"},
    "scan": {"Search some solution grids for 17s": "scan --clues 17 grids.txt"},
    "check": {"Make sure that every puzzle is minimal": "check --require minimal 39s.txt"},
    "solve": {"Count solutions, up to 100 each": "solve --count --limit 100 subsets.txt"},
    "describe": {"See what is unusual in a find": "describe --by digits --by box-counts find.txt"},
    "depth": {"See how much trial and error each puzzle needs": "depth 18s.txt"},
    "rate": {
        "Use cluehunt's own ratings": "rate 18s.txt",
        "Get ER and EP from skfr": "rate --rater skfr --by er --by ep 18s.txt",
    },
    "symmetry": {"See which patterns are symmetric": "symmetry 18s.txt"},
    "unavoidable": {
        "Count the sets of up to 8 cells": "unavoidable --count --max-size 8 grids.txt"
    },
    "show": {"Draw some puzzles in one picture": "show --svg 39s.txt -o 39s.svg"},
    "convert": {"Turn a saved forum post into a plain list": "convert post.txt"},
    "canon": {"Write each puzzle in minlex form": "canon --form minlex 39s.txt"},
    "morph": {"Make a symmetry show, where there is one": "morph --symmetric diagonal 18s.txt"},
    "expand": {"Place all the singles": "expand 18s.txt"},
    "select": {
        "Keep the 18s that are symmetric": "select --clues 18 --symmetry half-turn 18s.txt",
        "Count the 39s with an empty box": "select --where empty-boxes=1: --count 39s.txt",
    },
    "union": {"Join two lists": "union 39s.txt published.txt -o all.txt"},
    "intersect": {"See which of your puzzles are published": "intersect 39s.txt published.txt"},
    "diff": {"See which of your puzzles are not published": "diff 39s.txt published.txt"},
    "stats": {
        "Count the distinct puzzles, patterns and grids": "stats 39s.txt",
        "Make a table of two properties": "stats --by empty-boxes --by digits 39s.txt",
    },
    "cluster": {"Group puzzles that lie within two clues": "cluster --by minus:2 39s.txt"},
    "distance": {
        "Find the nearest published puzzle": "distance find.txt published.txt --nearest 1"
    },
    "generate": {"Make five symmetric puzzles": "generate --count 5 --symmetry half-turn"},
}
