"""Campaigns: stored, resumable hunts."""
