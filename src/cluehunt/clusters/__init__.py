"""Studying a list: distances, links, clusters and counts."""
