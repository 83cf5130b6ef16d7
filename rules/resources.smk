# Threads, memory, time and GPUs. A job's cost is given, or is that of its system.

ON_CLUSTER = workflow.resource_settings.nodes is not None or workflow.remote_exec

if not ON_CLUSTER:
    # Snakemake believes --cores 8 on two cores, and limits neither memory nor GPUs by itself.
    cores = workflow.resource_settings.cores or usable_cores()
    workflow.register_resource("_cores", min(cores, usable_cores()))
    os.environ["AFFRONT_GPU_LOCKS"] = "results/.records/locks"
    for name, amount in ("mem_mb", machine.memory_mb()), ("gpu", machine.gpu_count()):
        if amount and name not in workflow.global_resources:
            workflow.register_resource(name, amount)


def cost_of(cost, wildcards):
    return cost or plan.trained(wildcards.system).cost


def threads(cost=None):
    def count(wildcards):
        wanted = machine.NEEDS[cost_of(cost, wildcards)].threads
        if ON_CLUSTER:
            return wanted
        return max(1, min(wanted, workflow.cores // max(1, machine.gpu_count())))

    return count


def memory(cost=None):
    return lambda wildcards, attempt: min(
        machine.NEEDS[cost_of(cost, wildcards)].mem_mb * attempt,
        sys.maxsize if ON_CLUSTER else machine.memory_mb(),
    )


def minutes(cost=None):
    return lambda wildcards: machine.NEEDS[cost_of(cost, wildcards)].minutes


def gpus(wildcards):
    available = plan.config.gpu_partition if ON_CLUSTER else machine.gpu_count()
    return 1 if available and cost_of(None, wildcards) == "finetune" else None


def partition(wildcards):
    """None leaves it to the profile."""
    return plan.config.gpu_partition if gpus(wildcards) else None


def light_group(wildcards):
    """On a cluster, jobs of a few seconds share an allocation."""
    return "light" if ON_CLUSTER and cost_of(None, wildcards) == "light" else None
