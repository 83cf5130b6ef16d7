"""`affront.train` and `affront.evaluate`. The commands of those names call them."""
