"""A workbench for hunting extreme Sudoku puzzles.

The names in `__all__` are the public API. The modules behind them are private.
"""

from cluehunt.batch import as_batch
from cluehunt.clusters.clustering import Clustering, cluster
from cluehunt.clusters.distances import Distance, distance
from cluehunt.clusters.links import Links
from cluehunt.clusters.statistics import Stats, stats
from cluehunt.errors import CampaignError, CluehuntError, InputError, PuzzleError, UnfinishedError
from cluehunt.formats.output import write
from cluehunt.formats.reader import read
from cluehunt.hunt.runner import Find, HuntResult, run_hunt
from cluehunt.hunt.seeds import bundled_seeds
from cluehunt.hunt.trace import Ancestor, trace_puzzle
from cluehunt.hunt.verify import Verification, verify_campaign
from cluehunt.hunt.views import MoveStatus, Status, campaign_status, export_campaign
from cluehunt.ladder.climb import ClimbResult, climb
from cluehunt.moves.minimize import minimize
from cluehunt.moves.minus import minus
from cluehunt.moves.near import near
from cluehunt.moves.plus import Irreducible, plus, plus_multi
from cluehunt.moves.swaps import swaps
from cluehunt.moves.twins import twins
from cluehunt.puzzle import Puzzle
from cluehunt.report.page import write_report
from cluehunt.sets.operations import diff, intersect, union
from cluehunt.solving import (
    Explanation,
    Solved,
    Verdict,
    check,
    count_solutions,
    depth,
    expand,
    explain,
    solve,
)
from cluehunt.speed import Benchmark, bench
from cluehunt.symmetry import automorphisms, canon, canon_transforms
from cluehunt.transforms import Transform, morph
from cluehunt.unavoidable import UnavoidableSets, unavoidable_sets

__version__ = "0.1.0"

__all__ = [
    "Ancestor",
    "Benchmark",
    "CampaignError",
    "ClimbResult",
    "CluehuntError",
    "Clustering",
    "Distance",
    "Explanation",
    "Find",
    "HuntResult",
    "InputError",
    "Irreducible",
    "Links",
    "MoveStatus",
    "Puzzle",
    "PuzzleError",
    "Solved",
    "Stats",
    "Status",
    "Transform",
    "UnavoidableSets",
    "UnfinishedError",
    "Verdict",
    "Verification",
    "as_batch",
    "automorphisms",
    "bench",
    "bundled_seeds",
    "campaign_status",
    "canon",
    "canon_transforms",
    "check",
    "climb",
    "cluster",
    "count_solutions",
    "depth",
    "diff",
    "distance",
    "expand",
    "explain",
    "export_campaign",
    "intersect",
    "minimize",
    "minus",
    "morph",
    "near",
    "plus",
    "plus_multi",
    "read",
    "run_hunt",
    "solve",
    "stats",
    "swaps",
    "trace_puzzle",
    "twins",
    "unavoidable_sets",
    "union",
    "verify_campaign",
    "write",
    "write_report",
]
