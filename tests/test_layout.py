"""No modules import each other, even through others, inside a function, or only for their types."""

from graphlib import CycleError, TopologicalSorter

import grimp
import pytest


def test_imports_form_no_cycle():
    graph = grimp.build_graph("assistant", cache_dir=None)
    try:
        TopologicalSorter(
            {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
        ).prepare()
    except CycleError as error:
        pytest.fail(" ← ".join(error.args[1]))
