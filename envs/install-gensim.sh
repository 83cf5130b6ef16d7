#!/bin/sh
# Installs gensim into the active environment. It has no wheel for Python 3.14, and the C files in
# its source release are too old to compile there, so this has Cython write new ones.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

python -m pip download --quiet --no-deps --no-binary gensim gensim==4.4.0
tar -xzf gensim-*.tar.gz --strip-components 1
find gensim \( -name '*.c' -o -name '*.cpp' \) -delete
# The release lacks this module's source. Only gensim's search by edit distance needs it.
echo "FastSS = editdist = None" >gensim/similarities/fastss.pyx
# affront only reads files with gensim, so a short build is worth more than fast training code.
CFLAGS=-O0 CXXFLAGS=-O0 python -m pip install --quiet .
