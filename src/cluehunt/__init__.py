"""A workbench for hunting extreme Sudoku puzzles.

The names in `__all__` are the public API. The modules behind them are private.
"""

from cluehunt.batch import as_batch
from cluehunt.errors import CampaignError, CluehuntError, InputError, PuzzleError, UnfinishedError
from cluehunt.formats.output import write
from cluehunt.formats.reader import read
from cluehunt.hunt.runner import Find, HuntResult, bundled_seeds, run_hunt
from cluehunt.hunt.views import MoveStatus, Status, campaign_status, export_campaign
from cluehunt.moves.near import near
from cluehunt.moves.twins import twins
from cluehunt.puzzle import Puzzle
from cluehunt.solving import Solved, Verdict, check, count_solutions, solve
from cluehunt.speed import Benchmark, bench
from cluehunt.symmetry import canon

__version__ = "0.1.0"

__all__ = [
    "Benchmark",
    "CampaignError",
    "CluehuntError",
    "Find",
    "HuntResult",
    "InputError",
    "MoveStatus",
    "Puzzle",
    "PuzzleError",
    "Solved",
    "Status",
    "UnfinishedError",
    "Verdict",
    "as_batch",
    "bench",
    "bundled_seeds",
    "campaign_status",
    "canon",
    "check",
    "count_solutions",
    "export_campaign",
    "near",
    "read",
    "run_hunt",
    "solve",
    "twins",
    "write",
]
