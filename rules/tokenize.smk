# Needs a part. Makes its tokens.


rule tokenize:
    input:
        DATA + "/{part}.parquet",
    output:
        DATA + "/{part}.tokens.parquet",
    log:
        LOGS + "/{part}.tokenize.log",
    wildcard_constraints:
        part="[a-z]+",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        code=step_code("tokenize"),
    shell:
        "{STEP}.tokenize --posts {input:q} --out {output:q} &> {log:q}"
