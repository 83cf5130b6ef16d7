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
        dataset=CORPORA,
    localrule: True
    conda:
        ENVIRONMENT
    params:
        corpus=lambda wildcards: dataset_of(wildcards).corpus.name,
        code=step_code("prepare"),
    shell:
        "{STEP}.prepare --corpus {params.corpus} --sources {input:q}"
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
        "{STEP}.prepare --corpus {HATECHECK.name} --sources {input:q} --out-eval {output:q} &> {log:q}"
