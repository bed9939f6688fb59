"""What final labels are made of: the stored consensus, and the rulings and gold that override it."""
