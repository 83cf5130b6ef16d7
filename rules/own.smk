# Needs a user's labelled file. Makes its folds, which the other rules treat as data sets, and
# then the chosen model and its report.

OWN = any_of(plan.config.datasets)


rule prepare_own:
    input:
        lambda wildcards: str(plan.config.datasets[wildcards.dataset].file),
    output:
        train=DATA + "/train.parquet",
        eval=DATA + "/eval.parquet",
        unlabelled=DATA + "/unlabelled.parquet",
        facts=DATA + "/facts.json",
    log:
        LOGS + "/prepare.log",
    wildcard_constraints:
        dataset=OWN,
    localrule: True
    conda:
        ENVIRONMENT
    params:
        settings=as_json(lambda wildcards: plan.config.datasets[wildcards.dataset].reading()),
        code=step_code("prepare_own"),
    shell:
        "{STEP}.prepare_own --settings {params.settings:q} --file {input:q}"
        " --out-train {output.train:q} --out-eval {output.eval:q}"
        " --out-unlabelled {output.unlabelled:q} --out-facts {output.facts:q} &> {log:q}"


rule fold:
    input:
        DATA + "/train.parquet",
    output:
        train=DATA + ".fold{fold}/train.parquet",
        eval=DATA + ".fold{fold}/eval.parquet",
    log:
        LOGS + "/fold{fold}.log",
    wildcard_constraints:
        dataset=OWN,
    localrule: True
    conda:
        ENVIRONMENT
    params:
        code=step_code("fold"),
    shell:
        "{STEP}.fold --fold {wildcards.fold} --posts {input:q}"
        " --out-train {output.train:q} --out-eval {output.eval:q} &> {log:q}"


rule choose:
    input:
        unpack(lambda wildcards: targets.choice_inputs(wildcards.dataset)),
        posts=DATA + "/eval.parquet",
        unlabelled=DATA + "/unlabelled.parquet",
        facts=DATA + "/facts.json",
    output:
        model=directory("results/reports/{dataset}/model"),
        summary="results/reports/{dataset}/summary.tsv",
        findings="results/reports/{dataset}/findings.json",
    log:
        LOGS + "/choose.log",
    wildcard_constraints:
        dataset=OWN,
    conda:
        ENVIRONMENT
    threads: threads("embed")
    resources:
        mem_mb=memory("embed"),
        runtime=minutes("embed"),
    params:
        settings=as_json(lambda wildcards: plan.config.datasets[wildcards.dataset].targets()),
        code=step_code("choose"),
    shell:
        "{STEP}.choose --settings {params.settings:q} --records {input.records:q}"
        " --models {input.models:q} --posts {input.posts:q} --unlabelled {input.unlabelled:q}"
        " --facts {input.facts:q} --out-model {output.model:q} --out-summary {output.summary:q}"
        " --out-findings {output.findings:q} &> {log:q}"


rule report_own:
    input:
        "results/reports/{dataset}/findings.json",
    output:
        figures=directory("results/reports/{dataset}/figures"),
        page=report("results/reports/{dataset}/report.html", category="Report"),
    log:
        LOGS + "/report.log",
    wildcard_constraints:
        dataset=OWN,
    localrule: True
    conda:
        ENVIRONMENT
    params:
        code=step_code("report_own"),
    shell:
        "{STEP}.report_own --findings {input:q} --out-figures {output.figures:q}"
        " --out-page {output.page:q} &> {log:q}"
