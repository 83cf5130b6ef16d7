# Needs a report's tables. Makes its figures and its page; and publishes its results.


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
        is_sample=as_json(lambda wildcards: reports[wildcards.report].dataset.is_sample),
        code=step_code("report"),
    shell:
        "{STEP}.report --is-sample {params.is_sample} --tables {input.tables:q}"
        " --figures {input.figures:q} --out {output:q} &> {log:q}"


rule card:
    input:
        model=lambda w: plan.model(plan.first_run(dataset_of(w), w.system)),
        tables="results/reports/{dataset}/tables",
        moderation=lambda w: targets.moderation_report(w.dataset) if w.system == MODERATOR else [],
    output:
        directory("results/reports/{dataset}/models/{system}"),
    log:
        LOGS + "/{system}.card.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        code=step_code("card"),
    shell:
        "{STEP}.card --model {input.model:q} --tables {input.tables:q}"
        " --moderation {input.moderation:q} --out {output:q} &> {log:q}"


rule publish_run:
    input:
        unpack(lambda wildcards: reports.publication_inputs(**wildcards)),
    output:
        predictions=REPORT + "/predictions/{task}.{system}.tsv.gz",
        record=REPORT + "/manifests/{task}.{system}.json",
    log:
        REPORT_LOGS + "/{task}.{system}.log",
    wildcard_constraints:
        report=any_of(name for name, one in reports.by_name.items() if one.is_published),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        "(cp {input.predictions:q} {output.predictions:q} && cp {input.record:q} {output.record:q})"
        " &> {log:q}"
