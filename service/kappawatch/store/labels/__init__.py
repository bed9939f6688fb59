"""Every version of every label: writing them, settling which one counts, and reading them."""
