"""Credal networks under strong independence."""

from imprecise.networks.certificate import NetworkCertificate
from imprecise.networks.network import CredalNetwork, diagram_of, rows_of
from imprecise.networks.node import Name, Node

__all__ = ["CredalNetwork", "Name", "NetworkCertificate", "Node", "diagram_of", "rows_of"]
