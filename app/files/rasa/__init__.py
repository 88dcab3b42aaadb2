"""Bring a Rasa project over: its examples, and the answers that its rules and stories give them."""
