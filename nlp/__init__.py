"""Text: intents, language, sentiment, entities, translation and generation."""
