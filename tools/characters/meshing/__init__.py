"""Turns layers of signed distance fields into one shaded, skinned shell of triangles."""
