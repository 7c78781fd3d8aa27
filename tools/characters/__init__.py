"""Makes Throng's skinned, animated people from numbers alone. docs/making-characters.md is the manual.

Y is up, +Z is forward and +X is the figure's left. Lengths are in metres and angles in degrees.
"""
