"""Poses the skeleton, at its final size, for each clip."""
