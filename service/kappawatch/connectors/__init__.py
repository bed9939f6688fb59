"""One package or module for each labeling tool: its payloads, API or export in, events out. No SQL."""
