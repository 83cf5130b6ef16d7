"""`affront serve`: one scorer behind our own protocol, Perspective's and OpenAI's."""
