"""Which known request a message makes, if any."""
