"""What the doors ask for: published results, and what is computed from the labels on request."""
