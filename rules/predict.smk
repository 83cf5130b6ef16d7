# Needs a model and the parts to predict. Makes one prediction file, for all their splits.


rule predict:
    input:
        unpack(lambda wildcards: plan.prediction_inputs(run_of(wildcards))),
    output:
        RUN + "/predictions.tsv",
    log:
        RUN_LOGS + ".predict.log",
    wildcard_constraints:
        system=plan.pattern(Trained, Reused),
    group:
        light_group
    conda:
        ENVIRONMENT
    threads: threads()
    resources:
        mem_mb=memory(),
        runtime=minutes(),
        gpu=prediction_gpus,
        slurm_partition=partition(prediction_gpus),
    params:
        code=model_code("predict"),
        step=step_on_device,
    shell:
        "{params.step}.predict --task {wildcards.task} --model {input.model:q}"
        " --posts {input.posts:q} --views {input.views:q} --out {output:q} &> {log:q}"
