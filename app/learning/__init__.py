"""The learning loop: label what the bot missed, retrain, compare, switch and roll back."""
