"""Smooth counts of the nodes that touch foreign edges, and of the edges that cross."""

import numpy as np
import torch
from torch import Tensor

from graphfield.arrays import Array
from graphfield.fields.energies.candidates import Candidates, find_candidates
from graphfield.fields.energies.contacts import clearance, crossings
from graphfield.fields.energies.neighbours import WHOLE_GRAPH_NODES
from graphfield.fields.learner import Learner
from graphfield.fields.options import VisOptions
from graphfield.runtime.points import axes_of

_STEPS_PER_SEARCH = 8  # more on a large graph, so that searching stays a fixed share of the time
_SEARCHED_EDGES = 200_000
_SAMPLED = 256  # candidates of each kind in a step on a large graph
_MARGIN, _ROOM = 0.6, 0.4  # in median edge lengths, as is the blur
_FIRST_BLUR, _LAST_BLUR = 0.3, 0.1
_FULL_CROSSING_RADIUS = 20  # at full weight, the term can crumple a large folded mesh
_CROWDING = 3, 1  # for each kind: the edges that a candidate counts as, in the mean


class Clutter:
    def __init__(self, learner: Learner, options: VisOptions) -> None:
        self.learner, self.options, self.due = learner, options, 0
        self.crossing_weight = learner.paced(options.crossings, _FULL_CROSSING_RADIUS)
        self.is_whole = len(learner.nodes) <= WHOLE_GRAPH_NODES

    def next_nodes(self) -> Array:
        """The nodes whose positions `energy` takes in this step."""
        if not self.due:
            self._search()
            self.due = _STEPS_PER_SEARCH * max(1, len(self.learner.nodes) // WHOLE_GRAPH_NODES)
        self.due -= 1
        if self.is_whole:
            self.chosen = self.found
            return self.learner.nodes
        random = self.learner.sampler.random
        triples, quads = (random.choice(rows, min(len(rows), _SAMPLED)) for rows in self.found)
        places = np.arange(triples.size + quads.size)
        self.chosen = Candidates(
            places[: triples.size].reshape(-1, 3), places[triples.size :].reshape(-1, 4)
        )
        return np.asarray(self.learner.nodes[np.concatenate([triples.ravel(), quads.ravel()])])

    def _search(self) -> None:
        """Candidates name nodes by their places among the learner's."""
        learner, sampler = self.learner, self.learner.sampler
        points = learner.draw_all()
        edges = learner.places[np.column_stack(sampler.some_edges(_SEARCHED_EDGES)[:2])]
        self.unit = 1e-6 + float(np.median(np.linalg.norm(np.diff(points[edges], axis=1), axis=2)))
        nodes = learner.places[sampler.some_nodes(_SEARCHED_EDGES)]
        components = learner.survey.components[learner.nodes]
        found = find_candidates(points, nodes, edges, _MARGIN * self.unit, sampler.random)
        # Components are drawn on top of each other, and only parted afterwards.
        self.found = Candidates(*(r[components[r[:, 0]] == components[r[:, 2]]] for r in found))
        self.n_edges = len(edges)

    def energy(self, drawn: Tensor, done: float) -> Tensor:
        """Linear in `drawn`, with the gradient of the two terms."""
        points = np.ascontiguousarray(drawn.detach().cpu().numpy())
        gradient, (triples, quads) = np.zeros_like(points), self.chosen
        room, blur = (
            _ROOM * self.unit,
            (_FIRST_BLUR + done * (_LAST_BLUR - _FIRST_BLUR)) * self.unit,
        )
        weight = self.options.clearance * self._weight(0)
        clearance(points, triples, room, weight, gradient, axes_of(points))
        crossings(points, quads, blur, self.crossing_weight * self._weight(1), gradient)
        return torch.sum(drawn * self.learner.tensor(gradient))

    def _weight(self, kind: int) -> float:
        """In a dense graph each contact counts less, or together they would tear it apart."""
        found, chosen = len(self.found[kind]), len(self.chosen[kind])
        return found / max(chosen, 1) / (self.n_edges + _CROWDING[kind] * found)
