"""The one path that a message takes, whichever interface it came through."""
