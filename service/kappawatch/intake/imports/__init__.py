"""Imports files into a project: `importer` is the way in, and `uploads` runs it for a server."""
