"""Which labels count: a question's labels, those of them that are scored, and those in a window. Alike for any kind."""
