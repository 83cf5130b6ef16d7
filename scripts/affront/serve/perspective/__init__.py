"""The protocol of Perspective's Comment Analyzer, v1alpha1."""
