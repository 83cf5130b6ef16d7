# Needs a training part in the model's view. Makes a self-contained model folder for each seed.


rule train:
    input:
        unpack(lambda wildcards: plan.training_inputs(run_of(wildcards))),
    output:
        directory(RUN + "/model"),
    log:
        RUN_LOGS + ".train.log",
    wildcard_constraints:
        system=plan.pattern(Trained),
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
        settings=as_json(lambda wildcards: plan.description(run_of(wildcards))),
        code=model_code("train"),
        step=step_on_device,
    shell:
        "{params.step}.train --settings {params.settings:q} --code {params.code}"
        " --posts {input.posts:q} --views {input.views:q}"
        " --dev {input.dev:q} --dev-views {input.dev_views:q}"
        " --vectors {input.vectors:q} --encoders {input.encoders:q}"
        " --lexicons {input.lexicons:q} --source {input.source:q}"
        " --soft-labels {input.soft_labels:q} --out {output:q} 2> {log:q}"


rule reuse:
    input:
        lambda wildcards: plan.model(plan.parent_runs(run_of(wildcards))[0]),
    output:
        directory(RUN + "/model"),
    log:
        RUN_LOGS + ".reuse.log",
    wildcard_constraints:
        system=plan.pattern(Reused),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        settings=as_json(lambda wildcards: plan.description(run_of(wildcards))),
        code=step_code("reuse"),
    shell:
        "{STEP}.reuse --settings {params.settings:q} --source {input:q} --out {output:q} &> {log:q}"
