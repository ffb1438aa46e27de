"""`export --top`, and the scores in a post."""

import cluehunt
from campaigns import exported
from cluehunt import export_scores, run_hunt
from helpers import HARD


def test_the_best_sizes_come_first(closed, run):
    best = exported(closed, clues=39) + exported(closed, clues=38)[:2]
    assert run("export", closed, "--top", len(best), "--bare").out.split() == best
    assert exported(closed, top=2, new=True, clues=38) == exported(closed, new=True, clues=38)[:2]
    assert sorted(exported(closed, top=10**30)) == exported(closed)
    assert run("export", closed, "--top=3", "--count").out == "3\n"


def test_in_a_low_campaign_the_smallest_come_first(tmp_path):
    run_hunt(tmp_path, goal="low", seeds=cluehunt.generate(30, random_seed=1), seconds=0)
    sizes = cluehunt.export_finds(tmp_path, top=20)["clues"]
    assert sizes == sorted(cluehunt.export_finds(tmp_path)["clues"])[:20]


def test_in_a_hard_campaign_the_hardest_come_first_and_a_post_explains_them(tmp_path, run):
    seeds = [*cluehunt.as_strings(cluehunt.generate(30, random_seed=1)), HARD[0]]
    run_hunt(tmp_path, goal="hard", seeds=seeds, seconds=0)
    best = export_scores(tmp_path, top=9).scores
    assert best == sorted(export_scores(tmp_path).scores, reverse=True)[:9]
    post = run("export", tmp_path, "--top=1", "--format=forum").out
    assert "its clues; its trial-and-error depth; Denis Berthier's rating" in post
    assert post.endswith(" 3 2\n[/code]\n")
    assert "has no outside rater" in run("export", tmp_path, "--by=ed").err
