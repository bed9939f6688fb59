"""Tables, flags and a codebook to a `Mapping`. A file that can be read in two ways is refused here."""
