"""The number of this release. The build reads it from here, so a clone that is not installed knows it too."""

__version__ = "0.1.0"
