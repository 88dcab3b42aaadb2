"""Names, places and the details that support work needs, as spans of the text."""
