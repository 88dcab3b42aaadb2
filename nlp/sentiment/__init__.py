"""Whether a review or a message is positive, neutral or negative."""
