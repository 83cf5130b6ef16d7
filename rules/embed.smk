# Needs a part, and word vectors or an encoder. Makes one pooled vector for each post.
# It asks for no GPU, whose rounding would move every result that is built on these vectors.


rule convert_vectors:
    input:
        lambda wildcards: inputs.vectors_file(plan.config),
    output:
        directory(inputs.CONVERTED_VECTORS),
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
        vectors=lambda wildcards: inputs.vectors_folder(plan.config, dataset_of(wildcards)),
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


rule encode:
    input:
        posts=DATA + "/{part}.parquet",
        model=inputs.BUNDLED_MODEL,
    output:
        DATA + "/{part}.states.npy",
    log:
        LOGS + "/{part}.encode.log",
    conda:
        ENVIRONMENT
    threads: threads("encode")
    resources:
        mem_mb=memory("encode"),
        runtime=minutes("encode"),
    params:
        code=step_code("encode"),
    shell:
        "{STEP}.encode --posts {input.posts:q} --model {input.model:q} --out {output:q} &> {log:q}"
