# Needs a report's tables. Makes its figures and its page; and publishes OLID's results.


rule figures:
    input:
        REPORT + "/tables",
    output:
        report(directory(REPORT + "/figures"), patterns=["{name}.png"], category="Figures"),
    log:
        REPORT_LOGS + "/figures.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        code=step_code("figures"),
    shell:
        "{STEP}.figures --tables {input:q} --out {output:q} &> {log:q}"


rule report:
    input:
        tables=REPORT + "/tables",
        figures=REPORT + "/figures",
    output:
        report(REPORT + "/report.html", category="Report"),
    log:
        REPORT_LOGS + "/report.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        dataset=lambda wildcards: dataset_of(wildcards.report),
        code=step_code("report"),
    shell:
        "{STEP}.report --dataset {params.dataset} --tables {input.tables:q}"
        " --figures {input.figures:q} --out {output:q} &> {log:q}"


rule publish_run:
    input:
        predictions="results/reports/olid/predictions/{entry}.tsv.gz",
        record="results/reports/olid/manifests/{entry}.json",
    output:
        predictions="results/published/predictions/{entry}.tsv.gz",
        record="results/published/manifests/{entry}.json",
    log:
        "results/logs/published/{entry}.log",
    wildcard_constraints:
        # What others published has no rule here, so it stays as it is.
        entry=any_of(".".join(entry) for entry in targets.to_publish()),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        "(cp {input.predictions:q} {output.predictions:q} && cp {input.record:q} {output.record:q})"
        " &> {log:q}"
