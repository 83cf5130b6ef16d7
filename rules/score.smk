# Needs a folder of a user's files, and a model. Makes a scored copy of each file.
