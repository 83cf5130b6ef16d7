"""UTFPR (Paetzold 2019)."""
