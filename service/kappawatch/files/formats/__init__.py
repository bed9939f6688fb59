"""Bytes to tables: CSV, workbooks, Parquet, JSON, and zips of those."""
