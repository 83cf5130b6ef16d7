# Needs a folder of a user's files, and a model. Makes a scored copy of each file.

from functools import cache

from affront.workflow import score_files, score_needs
from affront.workflow.score_record import TableSettings


@cache
def score_folder():
    return score_files.Folder(plan.config.score)


@cache
def score_model():
    from affront.workflow.score_model import ScoringModel

    return ScoringModel(plan)


def file_job(wildcards):
    return score_folder().job(wildcards.job)


def model_check(wildcards):
    """Named for all that it checks, so that undoing a mistake in the config rescores nothing."""
    return f"{score_files.MARKERS}/{score_model().digest}.checked"


@cache
def plan_scoring():
    try:
        folder, _ = score_folder(), score_model().digest
        changed = folder.unmark_changed()
    except (AffrontError, OSError) as error:
        stop(error)
    found = f"{folder.path} has {len(folder.jobs):,} file(s) to score, {changed:,} new or changed."
    say_last(f"{found} Scored copies go to {folder.out}.\n{folder.skipped()}".strip())
    return [job.marker for job in folder.jobs.values()]


def file_needs(wildcards):
    return score_needs.needs(file_job(wildcards).file, score_model().recipes())


def scoring_threads(wildcards):
    return min(file_needs(wildcards).threads, sys.maxsize if on_cluster() else local_cores())


def scoring_memory(wildcards, attempt):
    limit = sys.maxsize if on_cluster() else machine.memory_mb()
    return min(file_needs(wildcards).mem_mb * attempt, limit)


def scoring_gpus(wildcards):
    return file_needs(wildcards).gpus and gpus("finetune")(wildcards)


# A param that takes `resources` reruns nothing. The digest says when the scorer has changed.
def scorer_settings(wildcards, resources):
    return msgspec.json.encode(score_model().settings).decode()


def table_settings(wildcards):
    return msgspec.convert(plan.config.score, TableSettings, from_attributes=True)


rule score:
    """Each file in the config's score.folder, scored."""
    input:
        lambda wildcards: plan_scoring(),
    message:
        "Every file is scored."


rule check_scorer:
    input:
        lambda wildcards: score_model().inputs,
    output:
        touch(score_files.MARKERS + "/{digest}.checked"),
    log:
        "results/logs/score/model-{digest}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        scorer=scorer_settings,
    shell:
        "{STEP}.check_scorer --scorer {params.scorer:q} 2> {log:q}"


rule score_file:
    input:
        check=model_check,
        model=lambda wildcards: score_model().inputs,
    output:
        touch(score_files.MARKERS + "/{job}.done"),
    log:
        "results/logs/score/{job}.log",
    conda:
        ENVIRONMENT
    threads: scoring_threads
    resources:
        mem_mb=scoring_memory,
        runtime=lambda wildcards, attempt: file_needs(wildcards).minutes * attempt,
        gpu=scoring_gpus,
        slurm_partition=partition(scoring_gpus),
    params:
        file=lambda wildcards: str(file_job(wildcards).file),
        scored=lambda wildcards: str(file_job(wildcards).scored),
        table=as_json(table_settings),
        digest=lambda wildcards: score_model().digest,
        scorer=scorer_settings,
        force=lambda wildcards, resources: str(plan.config.score.force).lower(),
        step=step_on_device,
    shell:
        "{params.step}.score --scorer {params.scorer:q} --table {params.table:q}"
        " --force {params.force} --file={params.file:q} --out={params.scored:q} &> {log:q}"
