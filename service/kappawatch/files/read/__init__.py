"""Tables and a `Mapping` to label events. Nothing here guesses, or sees the flags or the codebook."""
