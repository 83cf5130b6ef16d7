# Needs a part's tokens, and word vectors or an encoder. Makes one pooled vector for each post.


rule convert_vectors:
    input:
        lambda wildcards: sources.vectors_file(plan.config),
    output:
        directory(sources.CONVERTED_VECTORS),
    log:
        "results/logs/convert_vectors.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory("embed"),
        runtime=minutes("embed"),
    params:
        code=step_code("convert_vectors"),
    shell:
        "{STEP}.convert_vectors --source {input:q} --out {output:q} &> {log:q}"


rule embed:
    input:
        tokens=DATA + "/{part}.tokens.parquet",
        vectors=sources.vectors_folder(plan.config),
    output:
        DATA + "/{part}.vectors.npy",
    log:
        LOGS + "/{part}.embed.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory("embed"),
        runtime=minutes("embed"),
    params:
        code=step_code("embed"),
    shell:
        "{STEP}.embed --tokens {input.tokens:q} --vectors {input.vectors:q}"
        " --out {output:q} &> {log:q}"
