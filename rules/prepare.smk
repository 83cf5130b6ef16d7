# Needs the downloads, or a user's file. Makes each data set's parts in results/data.


rule prepare:
    input:
        lambda wildcards: sources.dataset_files(plan.config, wildcards.dataset),
    output:
        train=DATA + "/train.parquet",
        eval=DATA + "/eval.parquet",
    log:
        LOGS + "/prepare.log",
    wildcard_constraints:
        dataset="(olid|demo)(-emotions)?",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        role=lambda wildcards: sources.role(wildcards.dataset),
        code=step_code("prepare"),
    shell:
        "{STEP}.prepare --role {params.role} --sources {input:q}"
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
        lambda wildcards: sources.source_files(wildcards.dataset, "audit"),
    output:
        DATA + "/audit.parquet",
    log:
        LOGS + "/audit.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        code=step_code("prepare_audit"),
    shell:
        "{STEP}.prepare_audit --source {input:q} --out {output:q} &> {log:q}"
