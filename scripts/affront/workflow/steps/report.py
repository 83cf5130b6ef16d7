"""Put a data set's tables and figures on one page."""

from pathlib import Path

from affront.corpora.olid import OLID
from affront.files import write_text
from affront.report.comparisons import best_on_dev
from affront.report.page import read_images, render
from affront.report.tables import read_tables
from affront.workflow.steps.command import run


def main(is_sample: bool, tables: Path, figures: Path, out: Path) -> None:
    found = read_tables(tables)
    corpus, title = found["corpus"].loc[0, ["corpus", "title"]]
    facts = {"is_sample": is_sample, "corpus": corpus, "source": title}
    if corpus == OLID.name:
        page = render("reproduction.html", found, read_images(figures), **facts)
    else:
        best = best_on_dev(found["scores"])
        page = render("corpus.html", found, read_images(figures), best=best, **facts)
    write_text(out, page)


if __name__ == "__main__":
    run(main)
