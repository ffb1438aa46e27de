"""What the models of both frontiers share: which puzzles are handed out, and which are done."""

import numpy as np

from cluehunt.campaign.schema import ids_of_size


class FrontierModel:
    """A subclass keeps `rng`, `frontier`, `sizes`, `done` and `flying`."""

    def finish(self):
        if self.flying:
            step, ids = self.flying.pop(self.rng.randrange(len(self.flying)))
            self.frontier.finish(step, np.array(ids), 0)
            self.done[step].update(ids)

    def untaken(self, step):
        flying = {id_ for other, ids in self.flying if other == step for id_ in ids}
        return set(ids_of_size(step.clues, self.sizes[step.clues])) - self.done[step] - flying
