"""What the models of both frontiers share: which puzzles are handed out, and which are done."""

import numpy as np

from cluehunt.campaign.schema import ids_of_size


class FrontierModel:
    """A subclass keeps `rng`, `frontier`, `sizes`, `done` and `flying`."""

    def finish(self):
        if self.flying:
            job, ids = self.flying.pop(self.rng.randrange(len(self.flying)))
            self.frontier.finish(job, np.array(ids), 0)
            self.done[job].update(ids)

    def untaken(self, job):
        flying = {id_ for other, ids in self.flying if other == job for id_ in ids}
        return set(ids_of_size(job.clues, self.sizes[job.clues])) - self.done[job] - flying
