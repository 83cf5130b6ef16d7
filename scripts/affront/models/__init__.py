"""One model class per module. Nothing is imported here, so that each reruns on its own."""
