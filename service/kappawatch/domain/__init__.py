"""The product's words as types, with the checks that every way in shares."""
