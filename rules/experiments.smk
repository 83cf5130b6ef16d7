# Needs the config's experiments. Makes each corpus's parts, and each experiment's page. The jobs in
# between are OLID's.


def own_files(wildcards):
    return dataset_of(wildcards).own_files


def design_of(wildcards):
    return plan.experiments[wildcards.experiment]


# The files are params, with their digests, for the reasons that own.smk gives.
rule prepare_corpus:
    output:
        train=DATA + "/train.parquet",
        eval=DATA + "/eval.parquet",
    log:
        LOGS + "/prepare.log",
    wildcard_constraints:
        dataset=any_of(name for name, dataset in plan.datasets.items() if dataset.own_files),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        layout=as_json(lambda wildcards: own_files(wildcards).layout()),
        binary=as_json(lambda wildcards: needs_two_classes(plan, dataset_of(wildcards))),
        files=lambda wildcards: list(map(str, own_files(wildcards).file)),
        test=lambda wildcards: list(map(str, own_files(wildcards).test)),
        digests=as_json(lambda wildcards: own_files(wildcards).digests()),
        code=step_code("prepare_corpus"),
    shell:
        "{STEP}.prepare_corpus --layout {params.layout:q} --binary {params.binary}"
        " --files {params.files:q} --test {params.test:q}"
        " --out-train {output.train:q} --out-eval {output.eval:q} 2> {log:q}"


rule gather_others:
    input:
        train=DATA + "/train.parquet",
        posts=lambda w: [plan.datasets[one].part("eval") for one in plan.tested_on(dataset_of(w))],
    output:
        DATA + "/others.parquet",
    log:
        LOGS + "/others.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        names=as_json(lambda wildcards: plan.tested_on(dataset_of(wildcards))),
        code=step_code("gather_others"),
    shell:
        "{STEP}.gather_others --train {input.train:q} --names {params.names:q}"
        " --posts {input.posts:q} --out {output:q} &> {log:q}"


EXPERIMENT = "results/{place}/experiment-{experiment}"


rule report_experiment:
    input:
        tables=lambda wildcards: reports.experiment_tables(**wildcards),
    output:
        summary=EXPERIMENT + "/summary.tsv",
        tables=directory(EXPERIMENT + "/tables"),
        figures=directory(EXPERIMENT + "/figures"),
        page=report(EXPERIMENT + "/report.html", category="Report"),
    log:
        "results/logs/{place}/experiment-{experiment}.log",
    wildcard_constraints:
        place="reports|published",
        experiment=any_of(plan.experiments),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        systems=as_json(lambda wildcards: design_of(wildcards).systems),
        corpora=as_json(lambda wildcards: design_of(wildcards).trained_on),
        tested_on=as_json(lambda wildcards: design_of(wildcards).corpora),
        code=step_code("report_experiment"),
    shell:
        "{STEP}.report_experiment --name {wildcards.experiment} --systems {params.systems:q}"
        " --corpora {params.corpora:q} --tested-on {params.tested_on:q} --tables {input.tables:q}"
        " --out-summary {output.summary:q} --out-tables {output.tables:q}"
        " --out-figures {output.figures:q} --out-page {output.page:q} &> {log:q}"


for experiment, design in plan.experiments.items():
    if workflow.is_rule(experiment):
        stop(f"experiments: the name '{experiment}' is taken by a rule")

    rule:
        name:
            experiment
        input:
            f"results/reports/experiment-{experiment}/report.html",
            [f"results/reports/{corpus}/report.html" for corpus in design.trained_on],
