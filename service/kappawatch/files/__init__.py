"""The one reader of label files. `reader` is the way in.

formats/   bytes to tables
guess/     tables, flags and a codebook to a `Mapping`; refuses a file that can be read in two ways
read/      tables and a `Mapping` to label events; guesses nothing
"""
