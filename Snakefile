# affront's workflow. config.yaml says what to run, and rules/ has one file for each stage.

from snakemake.utils import min_version

min_version("9.27")


configfile: workflow.basedir + "/config.yaml"


include: "rules/common.smk"
include: "rules/resources.smk"
include: "rules/download.smk"
include: "rules/prepare.smk"
include: "rules/tokenize.smk"
include: "rules/back_translate.smk"
include: "rules/embed.smk"
include: "rules/train.smk"
include: "rules/teach.smk"
include: "rules/moderate.smk"
include: "rules/predict.smk"
include: "rules/combine.smk"
include: "rules/evaluate.smk"
include: "rules/report.smk"
include: "rules/own.smk"
include: "rules/score.smk"
include: "rules/handlers.smk"


rule all:
    """Both papers, reproduced in full."""
    default_target: True
    input:
        "results/reports/olid/report.html",


rule quick:
    """Every system that trains no neural network, on OLID."""
    input:
        "results/reports/olid/report.html",


rule beyond:
    """Our own models."""
    input:
        targets.carded_models("olid"),
        targets.moderation_report("olid"),
        "results/reports/olid/report.html",


rule demo:
    """The whole workflow on a small bundled sample."""
    input:
        targets.carded_models("demo"),
        targets.moderation_report("demo"),
        "results/reports/demo/report.html",


rule own:
    """The data sets that the config lists: a model and a report for each."""
    input:
        expand("results/reports/{dataset}/report.html", dataset=plan.config.datasets),


rule download:
    """All that the other targets need from the network."""
    input:
        targets.downloads(),


rule publish:
    """Add the finished runs to results/published."""
    input:
        lambda wildcards: reports.pages_to_publish(),
        moderation.to_publish(),


# Last, since each experiment is a target, whose name no other rule may have.
include: "rules/experiments.smk"
