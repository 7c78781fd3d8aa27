"""Describes a person as layers of signed distance fields, on one reference frame about 1.79 m tall."""
