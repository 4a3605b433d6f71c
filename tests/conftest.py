import os
import sys

import matplotlib
import pytest
from hypothesis import HealthCheck, settings

from imprecise.geometry.programs import cddlib, highs
from imprecise.support import thresholds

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


@pytest.fixture(autouse=True)
def close_figures():
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


def pytest_addoption(parser):
    parser.addoption("--without-cddlib", action="store_true", help="hide cddlib from the package, but not from oracles")


def pytest_configure(config):
    if config.getoption("--without-cddlib"):
        cddlib.INSTALLED = False


@pytest.fixture(params=["default", "without cddlib", "proof", "cddlib", "pivots"])
def route(request, monkeypatch):
    """Send small instances down each path that large or awkward ones take."""
    if request.param in ("without cddlib", "cddlib") and not cddlib.INSTALLED:
        pytest.skip("without cddlib, this is the same as another route")
    if request.param == "without cddlib":
        monkeypatch.setattr(cddlib, "INSTALLED", False)
    if request.param in ("proof", "cddlib", "pivots"):
        monkeypatch.setattr("imprecise.geometry.polytopes.described.VERTICES_PER_PROGRAM", 0)
        monkeypatch.setattr("imprecise.geometry.programs.program.CDDLIB_ALONE", 0)
        monkeypatch.setattr("imprecise.geometry.enumeration.conversion.CDDLIB_RAYS", 0)
    if request.param in ("cddlib", "pivots"):
        # A proposal for the wrong objective is a basis whose proof fails.
        propose = highs.Proposer.propose
        monkeypatch.setattr(highs.Proposer, "propose", lambda self, cost, weight: propose(self, cost[::-1], weight))
    if request.param == "pivots":
        monkeypatch.setattr("imprecise.geometry.programs.program.CDDLIB_FINISHES", 0)
    return request.param


@pytest.fixture(params=["listed", "unlisted", "circuits"])
def listing(request, monkeypatch):
    """Send small spaces down the paths of large ones, and short formulas down those of wide ones."""
    if request.param != "listed":
        monkeypatch.setattr(thresholds, "LISTED_OUTCOMES", 0)
        monkeypatch.setattr("imprecise.core.generation.FIRST_OUTCOMES_PER_BET", 0)
        monkeypatch.setattr("imprecise.core.generation.KEPT_OUTCOMES_PER_BET", 0)
        monkeypatch.setattr(thresholds, "NEW_OUTCOMES", 1)
    if request.param == "circuits":
        monkeypatch.setattr(thresholds, "NARROW_CELLS", 1)
        monkeypatch.setattr("imprecise.credal.urns.TALLIED_CELLS", 1)
    return request.param
