"""Argilla: its webhook and API."""
