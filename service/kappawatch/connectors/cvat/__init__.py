"""CVAT: its webhook and API."""
