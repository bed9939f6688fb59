"""What labeling tools have sent: their tasks, annotations and configs, and the labels derived from those."""
