# Needs unlabelled posts and a trained teacher. Makes the soft labels that a student trains on.


rule gather_transfer_set:
    input:
        train=DATA + "/train.parquet",
        held_out=DATA + "/eval.parquet",
        audit=DATA + "/audit.parquet",
        paraphrases=expand(DATA + "/paraphrases-{pivot}.parquet", pivot=PIVOTS, allow_missing=True),
        emotions=lambda wildcards: dataset_of(wildcards).pretraining.part("train"),
        hasoc=lambda wildcards: dataset_of(wildcards).files(HASOC.source),
        tweeteval=lambda wildcards: dataset_of(wildcards).files(TWEETEVAL.source),
    output:
        DATA + "/transfer.parquet",
    log:
        LOGS + "/transfer.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        code=step_code("gather_transfer_set"),
    shell:
        "{STEP}.gather_transfer_set --train {input.train:q} --held-out {input.held_out:q}"
        " --audit {input.audit:q} --paraphrases {input.paraphrases:q} --emotions {input.emotions:q}"
        " --hasoc {input.hasoc:q} --tweeteval {input.tweeteval:q} --out {output:q} &> {log:q}"


rule teach:
    input:
        model=RUN + "/model",
        posts=DATA + "/transfer.parquet",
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
        teaches=as_json(lambda wildcards: system_row(wildcards).teaches),
        code=model_code("teach"),
        step=step_on_device,
    shell:
        "{params.step}.teach --count {params.teaches} --model {input.model:q}"
        " --posts {input.posts:q} --out {output:q} &> {log:q}"
