# Needs a training part in the model's view. Makes a self-contained model folder for each seed.


rule train:
    input:
        unpack(lambda wildcards: inputs.training(plan, run_of(wildcards))),
    output:
        directory(RUN + "/model"),
    log:
        RUN_LOGS + ".train.log",
    wildcard_constraints:
        dataset=CORPORA,
        system=systems_of_kind(Trained),
    group:
        light_group
    conda:
        ENVIRONMENT
    threads: threads()
    resources:
        mem_mb=memory(),
        runtime=minutes(),
        gpu=gpus(),
        slurm_partition=partition(gpus()),
    params:
        manifest=manifest_for("train"),
        step=step_on_device,
    shell:
        "{params.step}.train --manifest {params.manifest:q}"
        " --posts {input.posts:q} --views {input.views:q}"
        " --dev {input.dev:q} --dev-views {input.dev_views:q}"
        " --view {input.view:q} --encoders {input.encoders:q}"
        " --lexicons {input.lexicons:q} --source {input.source:q}"
        " --student {input.student:q} --corpora {input.corpora:q} --panel {input.panel:q}"
        " --soft-labels {input.soft_labels:q} --out {output:q} 2> {log:q}"


rule reuse:
    input:
        lambda wildcards: plan.model(plan.parent_runs(run_of(wildcards))[0]),
    output:
        directory(RUN + "/model"),
    log:
        RUN_LOGS + ".reuse.log",
    wildcard_constraints:
        dataset=CORPORA,
        system=systems_of_kind(Reused),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        manifest=manifest_for("reuse"),
    shell:
        "{STEP}.reuse --manifest {params.manifest:q} --source {input:q} --out {output:q} &> {log:q}"
