# Needs the members' predictions and models. Makes those of the ensemble or the two-vote pair.


rule combine:
    input:
        unpack(lambda wildcards: inputs.outputs_of(plan, plan.parent_runs(run_of(wildcards)))),
        train=DATA + "/train.parquet",
    output:
        model=directory(RUN + "/model"),
        predictions=RUN + "/predictions.tsv",
    log:
        RUN_LOGS + ".combine.log",
    wildcard_constraints:
        dataset=CORPORA,
        system=systems_of_kind(Combined),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        manifest=manifest_for("combine"),
    shell:
        "{STEP}.combine --manifest {params.manifest:q} --train {input.train:q}"
        " --models {input.models:q} --predictions {input.predictions:q}"
        " --out-model {output.model:q} --out-predictions {output.predictions:q} &> {log:q}"
