"""Conditioning on events of probability zero, dilation, and the rules compared."""

from imprecise.conditioning.comparison import AnyRule, compare_conditioning, conditioning_is_coherent
from imprecise.conditioning.dilation import dilates
from imprecise.conditioning.full import ConditionalBelief, FullConditionalProbability
from imprecise.conditioning.layered import ConditionalEnvelope, layers_of
from imprecise.conditioning.partial import ConditionalProbability, conditionals_of

__all__ = [
    "AnyRule",
    "ConditionalBelief",
    "ConditionalEnvelope",
    "ConditionalProbability",
    "FullConditionalProbability",
    "compare_conditioning",
    "conditionals_of",
    "conditioning_is_coherent",
    "dilates",
    "layers_of",
]
