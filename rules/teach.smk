# Needs unlabelled posts and a trained teacher. Makes the soft labels that a student trains on.


rule pool:
    input:
        train=DATA + "/train.parquet",
        held_out=DATA + "/eval.parquet",
        audit=DATA + "/audit.parquet",
        paraphrases=expand(
            DATA + "/paraphrases-{pivot}.parquet", pivot=assets.PIVOTS, allow_missing=True
        ),
        emotions=DATA + "-emotions/train.parquet",
        unlabelled=lambda wildcards: sources.source_files(wildcards.dataset, "unlabelled"),
    output:
        DATA + "/pool.parquet",
    log:
        LOGS + "/pool.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        code=step_code("pool"),
    shell:
        "{STEP}.pool --train {input.train:q} --held-out {input.held_out:q} --audit {input.audit:q}"
        " --paraphrases {input.paraphrases:q} --emotions {input.emotions:q}"
        " --unlabelled {input.unlabelled:q} --out {output:q} &> {log:q}"


rule teach:
    input:
        model=RUN + "/model",
        pool=DATA + "/pool.parquet",
    output:
        RUN + "/soft-labels.parquet",
    log:
        RUN_LOGS + ".teach.log",
    conda:
        ENVIRONMENT
    threads: threads()
    resources:
        mem_mb=memory(),
        runtime=minutes(),
        gpu=prediction_gpus,
        slurm_partition=partition(prediction_gpus),
    params:
        settings=as_json(lambda wildcards: {"posts": plan.trained(wildcards.system).teaches}),
        code=model_code("teach"),
        step=step_on_device,
    shell:
        "{params.step}.teach --settings {params.settings:q} --model {input.model:q}"
        " --pool {input.pool:q} --out {output:q} &> {log:q}"
