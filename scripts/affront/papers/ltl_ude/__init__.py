"""LTL-UDE (Aggarwal et al. 2019)."""
