from snakemake.utils import min_version

min_version("9.27")


configfile: workflow.basedir + "/config.yaml"


include: "rules/common.smk"
include: "rules/download.smk"
include: "rules/prepare.smk"
include: "rules/tokenize.smk"
include: "rules/back_translate.smk"
include: "rules/embed.smk"
include: "rules/train.smk"
include: "rules/predict.smk"
include: "rules/combine.smk"
include: "rules/teach.smk"
