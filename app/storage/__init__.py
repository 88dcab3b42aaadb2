"""What outlives a restart: conversations, their messages and attachments."""
