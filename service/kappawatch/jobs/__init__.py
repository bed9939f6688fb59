"""The scheduled work: what is due, the threads that run it, and the jobs that span several layers."""
