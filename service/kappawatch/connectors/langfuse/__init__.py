"""Langfuse: its scores, by polling."""
