"""What `affront serve` and `affront review` share as HTTP servers."""
