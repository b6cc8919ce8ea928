"""Time to a training error: accrete against its peers."""
