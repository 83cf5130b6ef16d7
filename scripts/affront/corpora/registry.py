"""Every corpus, by name."""

from affront.corpora import english, hate, held_out, multilingual, offenseval
from affront.corpora.hard_posts import HARD_POSTS
from affront.corpora.hatecheck import HATECHECK
from affront.corpora.olid import OLID
from affront.corpora.tweets import HASOC, TWEETEVAL
from affront.corpora.wassa import WASSA

IN_WORKFLOW = OLID, WASSA, HATECHECK, HASOC, TWEETEVAL  # the demo has a sample of each
CORPORA = {
    corpus.name: corpus
    for corpus in (
        *IN_WORKFLOW,
        *english.ROWS,
        *hate.ROWS,
        *offenseval.ROWS,
        *multilingual.ROWS,
        *held_out.ROWS,
        HARD_POSTS,
    )
}
# What the default model is trained and measured on. The others have no abuse to learn from.
FOR_MODERATION = [corpus for corpus in CORPORA.values() if corpus not in (WASSA, TWEETEVAL)]
