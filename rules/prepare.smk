# Needs the downloads, or a user's file. Makes each data set's parts in results/data.


rule prepare:
    input:
        lambda wildcards: sources.source_files(wildcards.dataset, "posts"),
    output:
        train=DATA + "/train.parquet",
        eval=DATA + "/eval.parquet",
    log:
        "results/logs/{dataset}/prepare.log",
    wildcard_constraints:
        dataset="olid|demo",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        code=step_code("prepare"),
    shell:
        "{STEP}.prepare --sources {input:q} --out-train {output.train:q}"
        " --out-eval {output.eval:q} &> {log:q}"
