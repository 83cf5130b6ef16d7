# Needs predictions and gold labels. Makes each system's scores, then the report's tables.


rule evaluate:
    input:
        unpack(lambda wildcards: targets.evaluation_inputs(**wildcards)),
    output:
        predictions="results/reports/{dataset}/predictions/{task}.{system}.tsv.gz",
        record="results/reports/{dataset}/manifests/{task}.{system}.json",
    log:
        LOGS + "/{task}.{system}.evaluate.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        settings=as_json(lambda w: {"task": w.task, "seeds": plan.seeds(w.dataset, w.system)}),
        code=step_code("evaluate"),
    shell:
        "{STEP}.evaluate --settings {params.settings:q} --train {input.train:q}"
        " --posts {input.posts:q} --predictions {input.predictions:q} --models {input.models:q}"
        " --out-predictions {output.predictions:q} --out-record {output.record:q} &> {log:q}"


rule tabulate:
    input:
        unpack(lambda wildcards: targets.report_inputs(wildcards.report)),
    output:
        summary=report(REPORT + "/summary.tsv", category="Scores"),
        tables=directory(REPORT + "/tables"),
    log:
        REPORT_LOGS + "/tabulate.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        settings=as_json(lambda wildcards: targets.report_settings(wildcards.report)),
        code=step_code("tabulate"),
    shell:
        "{STEP}.tabulate --settings {params.settings:q} --records {input.records:q}"
        " --train {input.train:q} --posts {input.posts:q}"
        " --out-summary {output.summary:q} --out-tables {output.tables:q} &> {log:q}"
