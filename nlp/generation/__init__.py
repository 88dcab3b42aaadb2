"""Text generation: continue a text, or follow an instruction."""
