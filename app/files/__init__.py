"""Users' files: ticket exports, FAQ sheets and Rasa projects in, tables out."""
