"""What the Snakefile needs to plan a run. It imports neither Snakemake nor a model."""
