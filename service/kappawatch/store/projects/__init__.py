"""Projects, with their questions, raters, markers, faults and tokens, and the removal of each."""
