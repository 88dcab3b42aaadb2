"""The service: bots, conversations, storage, HTTP and the terminal commands."""
