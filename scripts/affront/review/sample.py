"""The random sample, which figures and thresholds rest on.

Each file's posts get a random order when they are imported, and a random pick is the first that is
undecided. The sample is all that come before it. So it includes its fair share of the worst posts,
which the queue reached first.
"""

from affront.review.filters import STATES

EVERY = 20  # one review in so many is a random pick

SAMPLE = f"""
SELECT id FROM posts LEFT JOIN (
  SELECT source, min(draw) reached FROM posts NOT INDEXED WHERE {STATES["sample"]} GROUP BY source
) USING (source)
WHERE decision IN ('remove', 'keep') AND score IS NOT NULL AND draw < coalesce(reached, 1)
"""
