"""What a report holds: the published results, or those of a period or a slice, with or without names."""
