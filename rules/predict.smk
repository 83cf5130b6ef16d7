# Needs a model and the parts to predict. Makes one prediction file, for all their splits.


rule predict:
    input:
        unpack(lambda wildcards: inputs.prediction(plan, run_of(wildcards))),
    output:
        RUN + "/predictions.tsv",
    log:
        RUN_LOGS + ".predict.log",
    wildcard_constraints:
        dataset=CORPORA,
        system=systems_of_kind(Trained, Reused),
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
        recipe=as_json(lambda wildcards: recipe_of(plan, run_of(wildcards))),
        code=model_code("predict"),
        step=step_on_device,
    shell:
        "{params.step}.predict --recipe {params.recipe:q} --task {wildcards.task}"
        " --model {input.model:q}"
        " --posts {input.posts:q} --views {input.views:q} --out {output:q} &> {log:q}"
