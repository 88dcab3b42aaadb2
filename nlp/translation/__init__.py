"""Translation, sentence by sentence, with ids, numbers and addresses kept."""
