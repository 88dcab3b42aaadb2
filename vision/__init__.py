"""Images: decoding and classification."""
