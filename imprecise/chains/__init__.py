"""Imprecise Markov chains."""

from imprecise.chains.certificate import HittingCertificate
from imprecise.chains.chain import MarkovChain, trajectory_of
from imprecise.chains.evolution import Evolved, Trajectory
from imprecise.chains.markov_step import as_markov_step

__all__ = ["Evolved", "HittingCertificate", "MarkovChain", "Trajectory", "as_markov_step", "trajectory_of"]
