"""Keeping LanceDB from loading its REST client, which is half of its import time and no use to a local store."""

import sys
from importlib.util import find_spec, module_from_spec
from typing import Any

PACKAGE = "lance_namespace_urllib3_client"


def defer_rest_client() -> None:
    """LanceDB wants only the package's `models`. The rest still loads, for whoever first asks the package for it."""
    spec = None if PACKAGE in sys.modules else find_spec(PACKAGE)
    if spec is None or (loader := spec.loader) is None:
        return
    package = sys.modules[PACKAGE] = module_from_spec(spec)

    def load(name: str) -> Any:
        # Tools that go through every module ask each for names such as `__wrapped__`.
        if name.startswith("__") and name not in ("__all__", "__version__"):
            raise AttributeError(name)
        del package.__getattr__
        loader.exec_module(package)
        return getattr(package, name)

    vars(package)["__getattr__"] = load
