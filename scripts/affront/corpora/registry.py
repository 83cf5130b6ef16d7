"""Every public corpus, by name."""

from affront.corpora.hatecheck import HATECHECK
from affront.corpora.olid import OLID
from affront.corpora.tweets import HASOC, TWEETEVAL
from affront.corpora.wassa import WASSA

CORPORA = {corpus.name: corpus for corpus in (OLID, WASSA, HATECHECK, HASOC, TWEETEVAL)}
