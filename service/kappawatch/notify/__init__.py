"""The outbox, and the channels that carry its notifications to people."""
