# snakemake --profile profiles/slurm. Add your account and partition under default-resources.
executor: slurm
jobs: 50
local-cores: 2
latency-wait: 60
# A retry has more memory, and training carries on from its checkpoint.
retries: 2
group-components:
  light: 4
default-resources:
  mem_mb: 1000
  runtime: 10
  # slurm_account: my-account
  # slurm_partition: my-partition
