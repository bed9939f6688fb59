"""Final labels: each item's adjudication, else its gold, else the consensus. Nothing here feeds agreement."""
