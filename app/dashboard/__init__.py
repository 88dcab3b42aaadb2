"""What became of the conversations, for the person who leads the team."""
