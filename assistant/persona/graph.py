"""Caffeine's contradiction graph and its order of work.

After Kim et al., 2024 (arXiv 2401.14215). A node is a fact's id, and an edge is (older, newer) with its δ.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping

Edge = tuple[str, str]
Graph = Mapping[Edge, float]


def contradiction_graph(scores: Mapping[Edge, float], mu: float) -> Graph:
    return {edge: delta for edge, delta in scores.items() if delta >= mu}


def one_pass(graph: Graph) -> Iterator[Edge]:
    """Take the node with the largest sum of δ and its strongest edge, remove both ends, and repeat until empty."""
    while graph:
        load: dict[str, float] = defaultdict(float)
        for edge, delta in graph.items():
            for node in edge:
                load[node] += delta
        heaviest = max(sorted(load), key=load.__getitem__)
        chosen = max(sorted(edge for edge in graph if heaviest in edge), key=graph.__getitem__)
        yield chosen
        graph = without(graph, set(chosen))


def without(graph: Graph, nodes: set[str]) -> Graph:
    return {edge: delta for edge, delta in graph.items() if nodes.isdisjoint(edge)}


def after(graph: Graph, judged: Edge, retired: set[str]) -> Graph:
    """What is left to judge. A fact that survived keeps its other edges, since a false edge can hide a true one."""
    return {edge: delta for edge, delta in without(graph, retired).items() if edge != judged}
