"""The record of each import, and what it takes to undo one."""
