# What to run. Change a key here, with --configfile FILE, or with --config KEY=VALUE.
# docs/configuration.md lists every key and every system's settings.

# `snakemake --cores 8` runs these; `quick` runs those that train no neural network.
systems:
  [majority, lexicon, svm, svm-as-written, logreg, forest, tree, mlp, bert, bert-trans, ensemble,
   vote-mlp-mlp, vote-svm-mlp, vote-mlp-svm, vote-svm-svm, utfpr-scratch, utfpr-reuse, utfpr-frozen]
# `beyond` runs these. You can add joint-final, compact-olid, toxic-bert and profanity-check.
beyond: [joint, compact, linear]

seeds: [1, 2, 3]
finetune_seeds: [1]

# encoder (derived from small_encoder), fasttext-crawl (the paper's, 1.5 GB), or a file's path.
vectors: encoder
small_encoder: sentence-transformers/all-MiniLM-L6-v2
multilingual_encoder: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2 # for other languages

# published (the authors' round trips), local (a model on this machine),
# or deep-translator (sends the training posts to an online service).
translation: {backend: published}

# The systems that each extra experiment covers, when they are run.
learning_curve: [svm]
jamming: [utfpr-scratch, utfpr-frozen, svm, bert, compact, compact-olid, linear, profanity-check]
disguises: [compact, compact-olid, linear, profanity-check] # on all of dev: for fast systems
audit: [joint, compact, compact-olid, linear, toxic-bert, profanity-check]
comparisons:
  [[joint, bert], [joint-final, joint], [joint, compact], [compact, compact-olid],
   [compact, toxic-bert], [linear, profanity-check]]

# `snakemake NAME` runs an experiment: any systems on any corpora. See docs/experiments.md.
experiments:
  offenseval2020:
    corpora: [offenseval2020-ar, offenseval2020-da, offenseval2020-el, offenseval2020-tr]
    systems:
      [svm, logreg, forest, tree, mlp, utfpr-scratch, utfpr-frozen, compact, multilingual,
       multilingual-average]

settings: {} # such as {svm: {pooling: mean}, bert: {epochs: 2}}
own_systems: {} # such as {distilbert: {encoder: distilbert/distilbert-base-uncased, compare_with: bert}}
datasets: {} # such as {forum: {file: posts.xlsx, text: comment, label: verdict}}
score: {} # for `snakemake score`, such as {folder: exports, text: comment, model: linear}

device: auto # or cpu, cuda, mps: where fine-tunes and local translation run
gpu_partition: null # on Slurm, the partition for those jobs
