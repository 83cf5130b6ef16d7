# Needs the downloads. Makes each corpus's parts in results/data.


rule prepare:
    input:
        lambda wildcards: dataset_of(wildcards).corpus_files,
    output:
        train=DATA + "/train.parquet",
        eval=DATA + "/eval.parquet",
    log:
        LOGS + "/prepare.log",
    wildcard_constraints:
        dataset=any_of(name for name, dataset in plan.datasets.items() if dataset.corpus),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        corpus=lambda wildcards: dataset_of(wildcards).corpus.name,
        as_task_a=as_json(lambda wildcards: dataset_of(wildcards).is_recast),
        code=step_code("prepare"),
    shell:
        "{STEP}.prepare --corpus {params.corpus} --as-task-a {params.as_task_a} --sources {input:q}"
        " --out-train {output.train:q} --out-eval {output.eval:q} &> {log:q}"


rule jam:
    input:
        DATA + "/eval.parquet",
    output:
        DATA + "/{part}.parquet",
    log:
        LOGS + "/{part}.log",
    wildcard_constraints:
        part="noise|disguises",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        code=step_code("jam"),
    shell:
        "{STEP}.jam --part {wildcards.part} --posts {input:q} --out {output:q} &> {log:q}"


rule prepare_audit:
    input:
        lambda wildcards: dataset_of(wildcards).files(HATECHECK.source),
    output:
        DATA + "/audit.parquet",
    log:
        LOGS + "/audit.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        code=step_code("prepare"),
    shell:
        "{STEP}.prepare --corpus {HATECHECK.name} --as-task-a false --sources {input:q}"
        " --out-eval {output:q} &> {log:q}"
