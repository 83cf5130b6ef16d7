# Needs the network, or AFFRONT_MIRROR. Makes results/downloads, which is itself a mirror.
# A file's checksum, not the code that fetched it, says whether it is right: so no code param.


rule download_file:
    output:
        DOWNLOADS + "/{path}",
    log:
        "results/logs/download/{path}.log",
    wildcard_constraints:
        path=any_of(assets.ASSETS),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        settings=as_json(lambda wildcards: assets.download_settings(wildcards.path)),
    shell:
        "{STEP}.download --settings {params.settings:q} --out {output:q} &> {log:q}"


use rule download_file as download_model with:
    output:
        directory(DOWNLOADS + "/models/{model}"),
    log:
        "results/logs/download/{model}.log",
    wildcard_constraints:
        model=r"[\w.-]+(/[\w.-]+)?",
    params:
        settings=as_json(
            lambda wildcards: {
                "model": wildcards.model,
                "revision": assets.REVISIONS.get(wildcards.model),
            }
        ),
