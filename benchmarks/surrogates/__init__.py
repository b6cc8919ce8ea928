"""accrete beside kriging, on a few exact runs."""
