# Needs the training part. Makes its paraphrases through one pivot language, with their tokens.

TRANSLATION = plan.config.translation
# Not a param: a new time-out or rate changes no translation.
TRANSLATION_LIMITS = TRANSLATION.model_dump_json()
TRANSLATION_COST = "finetune" if TRANSLATION.backend == "local" else "small"

if TRANSLATION.backend == "deep-translator":
    workflow.register_resource("translators", 1)  # one rate limit for all pivots


rule back_translate:
    input:
        unpack(
            lambda wildcards: inputs.translation(
                plan.config, dataset_of(wildcards), wildcards.pivot
            )
        ),
        posts=DATA + "/train.parquet",
    output:
        posts=DATA + "/paraphrases-{pivot}.parquet",
        tokens=DATA + "/paraphrases-{pivot}.tokens.parquet",
    log:
        LOGS + "/back_translate.{pivot}.log",
    wildcard_constraints:
        pivot=any_of(PIVOTS),
    localrule: TRANSLATION.backend != "local"  # compute nodes may have no network
    conda:
        ENVIRONMENT
    threads: threads(TRANSLATION_COST)
    resources:
        mem_mb=memory(TRANSLATION_COST),
        runtime=minutes("finetune"),
        gpu=gpus(TRANSLATION_COST),
        slurm_partition=partition(gpus(TRANSLATION_COST)),
        translators=1,
    params:
        settings=as_json(lambda wildcards: TRANSLATION.recipe()),
        code=step_code("back_translate"),
        step=step_on_device,
    shell:
        "{params.step}.back_translate --settings {params.settings:q}"
        " --limits {TRANSLATION_LIMITS:q} --pivot {wildcards.pivot}"
        " --posts {input.posts:q}"
        " --published {input.published:q} --models {input.models:q}"
        " --out-posts {output.posts:q} --out-tokens {output.tokens:q} &> {log:q}"
