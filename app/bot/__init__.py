"""A bot: its definition, its folder, and how it is trained."""
