"""The public API. Each name is imported when it is first used, so commands start quickly."""

from .campaign.lists import CampaignList, KnownList
from .clusters.clustering import Clustering, cluster
from .clusters.distances import Distance, distance
from .clusters.links import Links
from .clusters.neighbours import nearest
from .clusters.statistics import Stats, count_by, stats
from .compute.dask.scheduler import DaskScheduler
from .compute.raters.lists import rate_with
from .core.batch import as_batch, as_strings
from .core.generating import generate
from .core.hardness import Score
from .core.patterns import morph_onto, morph_symmetric, symmetries
from .core.properties import describe
from .core.rating import depth, rate
from .core.selection import select
from .core.solving import (
    Explanation,
    Solved,
    Verdict,
    check,
    count_solutions,
    expand,
    explain,
    solve,
)
from .core.symmetry import automorphisms, canon, canon_transforms
from .core.transforms import Transform, morph
from .core.unavoidable import UnavoidableSets, unavoidable_sets
from .errors import (
    CampaignError,
    CluehuntError,
    InputError,
    PuzzleError,
    SchedulerError,
    UnfinishedError,
)
from .formats.bundled import bundled_seeds
from .formats.output import write
from .formats.reader import read, read_tagged
from .hunt.activity import BestFind, TopFinds
from .hunt.coverage import Coverage
from .hunt.forecast import Forecast
from .hunt.launch import run_hunt
from .hunt.recorder import Find
from .hunt.runner import HuntResult
from .hunt.status import MoveStatus, Status, campaign_status
from .ladder.climb import ClimbResult, climb
from .merging.merge import MergeResult, merge_campaigns
from .moves.benchmark import Benchmark, bench
from .moves.fill import fill
from .moves.minimize import minimize
from .moves.minus import minus
from .moves.near import Irreducible, near, near_multi
from .moves.plus import plus, plus_multi
from .moves.scan import scan
from .moves.swaps import swaps
from .moves.twins import twins
from .objectives.objective import ScoreStatus
from .puzzle import Puzzle
from .report.page import write_report
from .results.export import ScoredPuzzles, export_campaign, export_scores
from .results.lists import campaign_lists
from .results.table import export_finds
from .results.trace import Ancestor, trace_puzzle
from .results.verify import Verification, verify_campaign
from .sets.membership import is_listed
from .sets.operations import diff, intersect, union

__version__: str

__all__ = [
    "Ancestor",
    "Benchmark",
    "BestFind",
    "CampaignError",
    "CampaignList",
    "ClimbResult",
    "CluehuntError",
    "Clustering",
    "Coverage",
    "DaskScheduler",
    "Distance",
    "Explanation",
    "Find",
    "Forecast",
    "HuntResult",
    "InputError",
    "Irreducible",
    "KnownList",
    "Links",
    "MergeResult",
    "MoveStatus",
    "Puzzle",
    "PuzzleError",
    "SchedulerError",
    "Score",
    "ScoreStatus",
    "ScoredPuzzles",
    "Solved",
    "Stats",
    "Status",
    "TopFinds",
    "Transform",
    "UnavoidableSets",
    "UnfinishedError",
    "Verdict",
    "Verification",
    "as_batch",
    "as_strings",
    "automorphisms",
    "bench",
    "bundled_seeds",
    "campaign_lists",
    "campaign_status",
    "canon",
    "canon_transforms",
    "check",
    "climb",
    "cluster",
    "count_by",
    "count_solutions",
    "depth",
    "describe",
    "diff",
    "distance",
    "expand",
    "explain",
    "export_campaign",
    "export_finds",
    "export_scores",
    "fill",
    "generate",
    "intersect",
    "is_listed",
    "merge_campaigns",
    "minimize",
    "minus",
    "morph",
    "morph_onto",
    "morph_symmetric",
    "near",
    "near_multi",
    "nearest",
    "plus",
    "plus_multi",
    "rate",
    "rate_with",
    "read",
    "read_tagged",
    "run_hunt",
    "scan",
    "select",
    "solve",
    "stats",
    "swaps",
    "symmetries",
    "trace_puzzle",
    "twins",
    "unavoidable_sets",
    "union",
    "verify_campaign",
    "write",
    "write_report",
]
