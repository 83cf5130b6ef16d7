# Needs a user's labelled files. Makes each system's model and held-out predictions, and then the
# chosen model and its report.

from affront.training.systems import Adopted
from affront.workflow.catalogue import PEERS

OWN = any_of(plan.config.datasets)


def own_options(wildcards):
    return plan.config.datasets[wildcards.dataset]


def own_runs(wildcards):
    """Whatever a system is compared with is run too, if it can learn from a user's labels."""
    systems = plan.config.with_rivals(own_options(wildcards).systems)
    fixed = {*PEERS, *plan.catalogue.of_kind(Adopted)}
    return [plan.first_run(dataset_of(wildcards), name) for name in systems if name not in fixed]


# The files are params, with their digests. As inputs, one that was swapped for an older file would
# go unnoticed, and braces in a name would be taken for a wildcard.
rule prepare_own:
    output:
        train=DATA + "/train.parquet",
        eval=DATA + "/eval.parquet",
        facts=DATA + "/facts.json",
    log:
        LOGS + "/prepare.log",
    wildcard_constraints:
        dataset=OWN,
    localrule: True
    conda:
        ENVIRONMENT
    params:
        layout=as_json(lambda wildcards: own_options(wildcards).layout(plan.catalogue)),
        files=lambda wildcards: list(map(str, own_options(wildcards).file)),
        test=lambda wildcards: list(map(str, own_options(wildcards).test)),
        digests=as_json(lambda wildcards: own_options(wildcards).digests()),
        code=step_code("prepare_own"),
    shell:
        "{STEP}.prepare_own --layout {params.layout:q} --files {params.files:q}"
        " --test {params.test:q} --out-train {output.train:q} --out-eval {output.eval:q}"
        " --out-facts {output.facts:q} &> {log:q}"


rule cross_validate:
    input:
        unpack(lambda wildcards: inputs.materials(plan, run_of(wildcards))),
        posts=[DATA + "/train.parquet", DATA + "/eval.parquet"],
        facts=DATA + "/facts.json",
        paraphrases=lambda w: list(
            map(dataset_of(w).part, inputs.paraphrase_parts(plan, run_of(w)))
        ),
    output:
        model=directory(RUN + "/model"),
        predictions=directory(RUN + "/predictions"),
    log:
        RUN_LOGS + ".train.log",
    wildcard_constraints:
        dataset=OWN,
        system=systems_of_kind(Trained, Reused),
    conda:
        ENVIRONMENT
    threads: threads()
    resources:
        mem_mb=memory(),
        runtime=lambda wildcards: minutes()(wildcards) * (1 + own_options(wildcards).folds),
        gpu=gpus(),
        slurm_partition=partition(gpus()),
    params:
        manifest=manifest_for("cross_validate"),
        step=step_on_device,
    shell:
        "{params.step}.cross_validate --manifest {params.manifest:q} --posts {input.posts:q}"
        " --facts {input.facts:q} --paraphrases {input.paraphrases:q} --view {input.view:q}"
        " --encoders {input.encoders:q} --lexicons {input.lexicons:q} --source {input.source:q}"
        " --out-model {output.model:q} --out-predictions {output.predictions:q} 2> {log:q}"


rule combine_own:
    input:
        unpack(lambda wildcards: inputs.outputs_of(plan, plan.parent_runs(run_of(wildcards)))),
        facts=DATA + "/facts.json",
    output:
        model=directory(RUN + "/model"),
        predictions=directory(RUN + "/predictions"),
    log:
        RUN_LOGS + ".combine.log",
    wildcard_constraints:
        dataset=OWN,
        system=systems_of_kind(Combined),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        manifest=manifest_for("combine_own"),
    shell:
        "{STEP}.combine_own --manifest {params.manifest:q} --facts {input.facts:q}"
        " --models {input.models:q} --predictions {input.predictions:q}"
        " --out-model {output.model:q} --out-predictions {output.predictions:q} &> {log:q}"


rule choose:
    input:
        unpack(lambda wildcards: inputs.outputs_of(plan, own_runs(wildcards))),
        posts=[DATA + "/train.parquet", DATA + "/eval.parquet"],
        facts=DATA + "/facts.json",
    output:
        model=directory("results/reports/{dataset}/model"),
        summary="results/reports/{dataset}/summary.tsv",
        page=report("results/reports/{dataset}/report.html", category="Report"),
        tables=directory("results/reports/{dataset}/tables"),
        figures=directory("results/reports/{dataset}/figures"),
        predictions=directory("results/reports/{dataset}/predictions"),
    log:
        LOGS + "/choose.log",
    wildcard_constraints:
        dataset=OWN,
    localrule: True
    conda:
        ENVIRONMENT
    params:
        target=as_json(lambda wildcards: own_options(wildcards).target),
        requests=as_json(
            lambda wildcards: {
                "compare_with": plan.config.compare_with,
                "comparisons": plan.config.comparisons,
            }
        ),
        code=step_code("choose"),
    shell:
        "{STEP}.choose --dataset {wildcards.dataset} --target {params.target:q}"
        " --requests {params.requests:q} --posts {input.posts:q} --facts {input.facts:q}"
        " --models {input.models:q} --predictions {input.predictions:q}"
        " --out-model {output.model:q} --out-summary {output.summary:q} --out-page {output.page:q}"
        " --out-tables {output.tables:q} --out-figures {output.figures:q}"
        " --out-predictions {output.predictions:q} 2> {log:q}"
