# Applies to every run, and overrides --profile: so it never sets cores or jobs.
keep-going: true
rerun-incomplete: true
scheduler: greedy
# Touching or copying a data file reruns nothing.
max-checksum-file-size: 200MB
