# Needs every corpus and the teachers. Makes the default model's encoder, and measures that model.


rule gather_corpora:
    input:
        lambda w: [file for files in dataset_of(w).moderation_files.values() for file in files],
    output:
        train=DATA + "/corpora-train.parquet",
        eval=DATA + "/corpora-eval.parquet",
        english=DATA + "/corpora-english.parquet",
    log:
        LOGS + "/corpora.log",
    wildcard_constraints:
        dataset=CORPORA,
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory("embed"),
        runtime=minutes("embed"),
    params:
        files=as_json(lambda wildcards: dataset_of(wildcards).moderation_files),
        most=as_json(lambda wildcards: dataset_of(wildcards).posts_per_split),
        code=step_code("gather_corpora"),
    shell:
        "{STEP}.gather_corpora --files {params.files:q} --most {params.most}"
        " --out-train {output.train:q} --out-eval {output.eval:q}"
        " --out-english {output.english:q} &> {log:q}"


use rule teach as teach_corpora with:
    input:
        model=RUN + "/model",
        posts=DATA + "/corpora-english.parquet",
    output:
        RUN + "/corpora-labels.parquet",
    log:
        RUN_LOGS + ".teach_corpora.log",


rule tune_student:
    input:
        unpack(lambda wildcards: moderation.student_inputs(plan, run_of(wildcards))),
    output:
        directory(RUN + "/student/encoder"),
    log:
        RUN_LOGS + ".tune_student.log",
    conda:
        ENVIRONMENT
    threads: threads()
    resources:
        mem_mb=memory(),
        runtime=minutes(),
        gpu=gpus(),
        slurm_partition=partition(gpus()),
    params:
        settings=as_json(lambda wildcards: moderation.student_settings(plan, run_of(wildcards))),
        teachers=as_json(lambda w: [teacher.system for teacher in plan.panel(run_of(w))]),
        code=step_code("tune_student"),
        step=step_on_device,
    shell:
        "{params.step}.tune_student --settings {params.settings:q} --seed {wildcards.seed}"
        " --code {params.code} --encoder {input.encoder:q} --posts {input.posts:q}"
        " --teachers {params.teachers:q} --labels {input.labels:q} --out {output:q} &> {log:q}"


rule score_corpora:
    input:
        model=RUN + "/model",
        posts=DATA + "/corpora-eval.parquet",
    output:
        RUN + "/corpora-scores.tsv.gz",
    log:
        RUN_LOGS + ".score_corpora.log",
    conda:
        ENVIRONMENT
    threads: threads()
    resources:
        mem_mb=memory(),
        runtime=minutes(),
        gpu=prediction_gpus,
        slurm_partition=partition(prediction_gpus),
    params:
        most=as_json(lambda wildcards: moderation.posts_to_score(wildcards.system)),
        code=model_code("score_corpora"),
        step=step_on_device,
    shell:
        "{params.step}.score_corpora --most {params.most} --model {input.model:q}"
        " --posts {input.posts:q} --out {output:q} &> {log:q}"


rule report_moderation:
    input:
        unpack(lambda wildcards: moderation.report_inputs(targets, dataset_of(wildcards))),
    output:
        directory("results/reports/{dataset}/moderation"),
    log:
        LOGS + "/moderation.log",
    wildcard_constraints:
        dataset=CORPORA,
    localrule: True
    conda:
        ENVIRONMENT
    params:
        is_sample=as_json(lambda wildcards: dataset_of(wildcards).is_sample),
        systems=as_json(lambda w: [run.system for run in moderation.compared(plan, dataset_of(w))]),
        trained_on=as_json(lambda wildcards: moderation.trained_on(plan, dataset_of(wildcards))),
        code=step_code("report_moderation"),
    shell:
        "{STEP}.report_moderation --is-sample {params.is_sample} --systems {params.systems:q}"
        " --trained-on {params.trained_on:q} --predictions {input.predictions:q}"
        " --posts {input.posts:q} --out {output:q} &> {log:q}"


rule publish_moderation:
    input:
        "results/reports/olid/moderation",
    output:
        directory("results/published/moderation"),
    log:
        "results/logs/published/moderation.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        "cp -R {input:q} {output:q} &> {log:q}"
