"""The arithmetic of the coefficients, and the distances between categories that they weigh by."""
