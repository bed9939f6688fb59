"""Where notifications go: one module for each kind of channel, listed in `kinds`, and `manage` to set them up."""
