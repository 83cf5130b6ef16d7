# Needs predictions and gold labels. Makes each system's scores, then the report's tables.


rule evaluate:
    input:
        unpack(
            lambda wildcards: reports.evaluation_inputs(
                dataset_of(wildcards), wildcards.task, wildcards.system
            )
        ),
    output:
        predictions="results/reports/{dataset}/predictions/{task}.{system}.tsv.gz",
        record="results/reports/{dataset}/manifests/{task}.{system}.json",
    log:
        LOGS + "/{task}.{system}.evaluate.log",
    wildcard_constraints:
        dataset=CORPORA,
    localrule: True
    conda:
        ENVIRONMENT
    params:
        seeds=as_json(lambda wildcards: plan.seeds(dataset_of(wildcards), wildcards.system)),
        code=step_code("evaluate"),
    shell:
        "{STEP}.evaluate --task {wildcards.task} --seeds {params.seeds:q} --train {input.train:q}"
        " --posts {input.posts:q} --predictions {input.predictions:q} --models {input.models:q}"
        " --out-predictions {output.predictions:q} --out-record {output.record:q} &> {log:q}"


rule tabulate:
    input:
        unpack(lambda wildcards: reports.inputs(reports[wildcards.report])),
    output:
        summary=report(REPORT + "/summary.tsv", category="Scores"),
        tables=directory(REPORT + "/tables"),
    log:
        REPORT_LOGS + "/tabulate.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        contents=as_json(lambda wildcards: reports.contents(reports[wildcards.report])),
        code=step_code("tabulate"),
    shell:
        "{STEP}.tabulate --contents {params.contents:q} --records {input.records:q}"
        " --predictions {input.predictions:q} --train {input.train:q} --posts {input.posts:q}"
        " --out-summary {output.summary:q} --out-tables {output.tables:q} &> {log:q}"
