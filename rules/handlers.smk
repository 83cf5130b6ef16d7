# What a run says first and last.

DEMO_NOTICE = "This is a demo on a small model-written sample, not a reproduction."


def say_last(message):
    atexit.register(print, f"\n{message}", file=sys.stderr)


onstart:
    if not on_cluster():
        hold_jobs_to_this_machine()
        runs = [
            run_of(job.wildcards) for job in workflow.dag.needrun_jobs() if job.name == "train"
        ]
        if forecast := messages.forecast(plan, runs, local_cores(), machine.gpu_count(DEVICE)):
            print(forecast, file=sys.stderr, flush=True)


onerror:
    say_last(messages.failures(Path(log[0] if isinstance(log, list) else log).read_text()))


onsuccess:
    pages = {str(file) for job in workflow.dag.targetjobs for file in job.input}
    lines = [f"The results are in {page}" for page in sorted(pages) if page.endswith(".html")]
    say_last("\n".join([DEMO_NOTICE] * ("demo" in targets.requested) + lines))
