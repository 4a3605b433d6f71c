"""Imprecise Markov chains."""

from imprecise.chains.certificate import HittingCertificate
from imprecise.chains.chain import MarkovChain, trajectory_of
from imprecise.chains.evolution import Evolved, Trajectory

__all__ = ["Evolved", "HittingCertificate", "MarkovChain", "Trajectory", "trajectory_of"]
