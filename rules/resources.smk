# Threads, memory, time and GPUs. A rule names its cost, or takes that of its system.

DEVICE = plan.config.device
if DEVICE == "auto":
    DEVICE = os.environ.get("AFFRONT_DEVICE") or "auto"


def on_cluster():
    """Snakemake picks its executor only after it has read the rules, so this is no constant."""
    if workflow.dryrun:  # all that is left of a cluster's executor is that it wants threads
        return workflow.execution_settings.use_threads
    return workflow.non_local_exec or workflow.remote_exec


def local_cores():
    return min(workflow.resource_settings.cores or machine.cores(), machine.cores())


def hold_jobs_to_this_machine():
    """Snakemake believes --cores 8 on two cores, ignores it beside -j, and limits nothing else."""
    os.environ["AFFRONT_GPU_LOCKS"] = "results/.records/locks"
    present = {"mem_mb": machine.memory_mb(), "gpu": machine.gpu_count(DEVICE)}
    limits = {name: n for name, n in present.items() if n and name not in workflow.global_resources}
    for name, amount in (limits | {"_cores": local_cores()}).items():
        workflow.register_resource(name, amount)
        workflow.scheduler.global_resources[name] = amount


def system_row(wildcards):
    return plan.row(run_of(wildcards))


def needs(cost, wildcards):
    return machine.NEEDS[cost or system_row(wildcards).cost]


def threads(cost=None):
    def count(wildcards):
        wanted = needs(cost, wildcards)
        if on_cluster():
            return wanted.threads
        side_by_side = wanted.gpus * machine.gpu_count(DEVICE) or 1
        return max(1, min(wanted.threads, local_cores() // side_by_side))

    return count


def memory(cost=None):
    return lambda wildcards, attempt: min(
        needs(cost, wildcards).mem_mb * attempt,
        sys.maxsize if on_cluster() else machine.memory_mb(),
    )


def minutes(cost=None):
    return lambda wildcards: needs(cost, wildcards).minutes


def gpus(cost=None):
    def count(wildcards):
        if on_cluster():
            offered = DEVICE == "cuda" or (DEVICE == "auto" and plan.config.gpu_partition)
        else:
            offered = machine.gpu_count(DEVICE)
        return needs(cost, wildcards).gpus if offered else 0

    return count


def prediction_gpus(wildcards):
    return 0 if system_row(wildcards).onnx else gpus()(wildcards)


def partition(gpus_of):
    """A rule's resource hides the user's default even if it is None, so this passes that on."""

    def name(wildcards, **job):
        if plan.config.gpu_partition and gpus_of(wildcards):
            return plan.config.gpu_partition
        default = (workflow.resource_settings.default_resources or {}).get("slurm_partition")
        return default and default.evaluate(wildcards, **job).value

    return name


def step_on_device(wildcards, resources):
    """STEP, with the GPU if the job has one. A param that takes `resources` reruns nothing."""
    return f"AFFRONT_DEVICE={shlex.quote(DEVICE)} {PYTHON_STEP}" if resources.gpu else STEP


def light_group(wildcards):
    """On a cluster, jobs of a few seconds share an allocation."""
    return "light" if on_cluster() and system_row(wildcards).cost == "light" else None
