import os

import matplotlib
import pytest
from hypothesis import HealthCheck, settings

from imprecise.geometry import conversion, described, highs, programs

matplotlib.use("Agg")
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("EXAMPLES", 40)),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(params=["default", "proof", "cddlib", "pivots"])
def route(request, monkeypatch):
    """Send small instances down each path that large or awkward ones take."""
    if request.param != "default":
        monkeypatch.setattr(described, "VERTICES_PER_PROGRAM", 0)
        monkeypatch.setattr(programs, "CDDLIB_ALONE", 0)
        monkeypatch.setattr(conversion, "CDDLIB_RAYS", 0)
    if request.param in ("cddlib", "pivots"):
        # A proposal for the wrong objective is a basis whose proof fails.
        propose = highs.Proposer.propose
        monkeypatch.setattr(highs.Proposer, "propose", lambda self, cost, weight: propose(self, cost[::-1], weight))
    if request.param == "pivots":
        monkeypatch.setattr(programs, "CDDLIB_FINISHES", 0)
    return request.param
