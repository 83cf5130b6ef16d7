# Needs the members' predictions and models. Makes those of the ensemble or the two-vote pair.


rule combine:
    input:
        unpack(lambda wildcards: plan.combination_inputs(run_of(wildcards))),
    output:
        model=directory(RUN + "/model"),
        predictions=RUN + "/predictions.tsv",
    log:
        RUN_LOGS + ".combine.log",
    wildcard_constraints:
        system=plan.pattern(Combined),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        settings=as_json(lambda wildcards: plan.description(run_of(wildcards))),
        code=step_code("combine"),
    shell:
        "{STEP}.combine --settings {params.settings:q} --train {input.train:q}"
        " --posts {input.posts:q} --models {input.models:q} --predictions {input.predictions:q}"
        " --out-model {output.model:q} --out-predictions {output.predictions:q} &> {log:q}"
