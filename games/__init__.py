"""Game plugins. Each registers a skill under the `sangdam.skills` entry point."""
