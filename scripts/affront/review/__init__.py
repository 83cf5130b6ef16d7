"""`affront review`: a project's store, the queue that learns from decisions, and its page."""
