"""The reports on any corpus and on an experiment, and their LaTeX."""

import re
import shutil
import subprocess

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from affront.report.latex import escape
from affront.report.styles import CORPUS, MODERATION, best_cells
from affront.report.tables import read_tables, write_tables
from affront.workflow.steps import report_experiment
from browser import opened
from reporting import experiment, page_of, tabulated
from running import need
from tiny import ROOT

DANISH, TEST_ONLY = "offenseval2020-da", "hatecheck"
MANY = "33 corpora & <b>more</b>"
CLASSES = ("50% _off_ & #1", "<script>x</script>", r"[a]\input{x}$^~", "küfür ığş سب 😀")


def systems(other):
    """`lucky` is the best on test, `steady` on dev, and `final` has no dev scores."""
    abroad = {f"on-{other}": [0.7], f"on-{TEST_ONLY}": [0.6]}
    return {
        "weak": {"dev": [0.6], "test": [0.6]} | abroad,
        "steady": {"dev": [0.9], "test": [0.85]} | abroad,
        "lucky": {"dev": [0.7, 0.71, 0.72], "test": [0.95, 0.96, 0.97]},
        "final": {"test": [0.86]},
    }


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    contents = {
        "comparisons": [("weak", "steady"), ("weak", "absent")],
        "other_data": {"steady": MANY},
    }
    for corpus, other in (DANISH, "my_forum"), ("my_forum", DANISH):
        tabulated(folder, corpus, systems(other), [other, TEST_ONLY], title="<i>.csv", **contents)
    tabulated(folder, "classes", {"007": {"test": [0.7]}}, classes=CLASSES)
    return folder


@pytest.fixture(scope="module")
def both(folder):
    return experiment(
        folder, ["steady", "weak", "lucky", "final"], [DANISH, "my_forum"], [TEST_ONLY]
    )


def test_another_corpus_gets_olids_report_less_the_papers(folder):
    tables, page = read_tables(folder / DANISH / "tables"), page_of(folder / DANISH)
    assert {"scores", "results", "per_class", "confusions", "splits"} <= tables.keys()
    assert not {"papers", "claims", "deviations"} & tables.keys()
    assert set(tables["scores"]["split"]) == {"dev", "test"}
    assert not re.search("OLID|LTL-UDE|UTFPR|2019|<i>.csv|<b>more", re.sub('src=".*?"', "", page))
    assert "33 corpora &amp; &lt;b&gt;more" in page
    winners = tables["winners"].set_index("system")
    assert winners["macro_f1"]["2020 winner"] == 0.812
    assert list(winners["against_winner"][["lucky", "weak"]]) == ["better", "worse"]
    assert "winners" not in read_tables(folder / "my_forum/tables")


def test_the_best_on_dev_is_tested_against_each_other_system_once(folder):
    tests = read_tables(folder / DANISH / "tables")["comparisons"].set_index(["claim", "split"])
    assert tests["verdict"].to_dict() == {
        ("weak beats steady", "dev"): "contradicted",
        ("weak beats steady", "test"): "contradicted",
        ("steady beats lucky", "test"): "contradicted",
        ("steady beats final", "test"): "undecided",
    }
    assert tests["seeds"][("steady beats lucky", "test")] == "1, 3"
    assert tests["p_holm"].min() == pytest.approx(4 * tests["p"].min(), rel=0.01)


def test_a_users_own_classes_stay_text_with_one_system_and_no_dev_scores(folder, tmp_path):
    assert "<script>" not in page_of(folder / "classes")
    assert set(read_tables(folder / "classes/tables")["per_class"]["class"]) == set(CLASSES)
    shutil.copytree(folder / "classes", tmp_path / "classes")
    tables, page = experiment(tmp_path, ["007"], ["classes"])
    assert tables.keys() == {"scores", "results_test"}
    assert list(tables["results_test"]["system"]) == ["007"]
    assert 'href="../classes/report.html"' in page


def test_an_experiment_sets_the_corpora_side_by_side(folder, both):
    tables, page = both
    own = read_tables(folder / DANISH / "tables")
    on_test = own["scores"].query("split == 'test'").set_index("system")
    results = tables["results_test"].set_index("system")
    assert list(results.index) == ["steady", "weak", "lucky", "final", "2020 winner"]
    assert results[f"{DANISH}_low"].dropna().to_dict() == on_test["low"].to_dict()
    assert results.loc["2020 winner"].dropna().to_dict() == {DANISH: 0.812}
    assert tables["chosen"][["corpus", "system"]].to_numpy().tolist() == [[DANISH, "steady"]]
    tests = tables["comparisons"].query("corpus == @DANISH")
    assert list(tests["p_holm"]) == pytest.approx(list(own["comparisons"]["p_holm"]), rel=0.01)
    assert list(tables["other_data"]["other_data"]) == [MANY]
    assert re.findall(r'href="\.\./(.*?)/report.html"', page) == [DANISH, "my_forum"]

    matrix = tables["cross_corpus_matrix"].set_index(["trained_on", "system"])
    assert len(matrix) == 4
    steady = matrix.loc[DANISH, "steady"]
    assert steady[DANISH] == on_test["macro_f1"]["steady"]
    assert steady[DANISH] > steady["my_forum"] > steady[TEST_ONLY]


def test_an_experiment_leaves_out_what_is_not_its_own(folder, tmp_path):
    shutil.copytree(folder / DANISH, tmp_path / DANISH)
    tables, page = experiment(tmp_path, ["weak", "lucky"], [DANISH])
    assert list(tables["comparisons"]["claim"]) == ["lucky beats weak"]
    assert not {"cross_corpus", "other_data"} & tables.keys()
    assert not re.search("steady|my_forum", re.sub('src=".*?"', "", page))


@pytest.mark.slow
def test_an_experiments_page_in_a_browser(folder, both):
    with opened(folder / "experiment/report.html", 375) as page:
        assert page.locator("#table-results_test td.best").count() == 2


def test_the_best_is_sought_within_each_split_and_ties_as_shown():
    table = pd.DataFrame(
        {
            "split": ["dev", "dev", "test", "test", "trial"],
            "macro_f1": [0.7, 0.8, 0.6001, 0.6004, 0.9],
            "calibration_error": [0.1, 0.2, 0.3, None, 0.1],
            "sd": [0.1, 0.2, 0.1, 0.2, 0.1],
        }
    )
    best = best_cells(table)
    assert list(best["macro_f1"]) == [False, True, True, True, False]
    assert list(best["calibration_error"]) == [True, False, False, False, False]
    assert not best["sd"].any()


def test_latex_is_set_as_a_paper_would_have_it(folder):
    results, tests = (
        (folder / DANISH / f"tables/{name}.tex").read_text() for name in ("results", "comparisons")
    )
    assert "\\toprule\nSystem & Seeds & Dev & Test \\\\\n\\midrule" in results
    assert re.search(
        r"steady\$\^\\dagger\$ & 1 & \\textbf\{\.8\d\d\} \{\\scriptsize\[\.8\d\d, \.9", results
    )
    assert results.count(r"\textbf") == 2
    assert "$<$.001" in tests
    assert "& .000 &" not in tests


@given(st.text())
def test_any_text_is_escaped_to_ascii_with_no_command_of_its_own(text):
    ours = r"""\$(\\backslash|\\times|[<>|-])\$|\\textascii(tilde|circum)\{\}|\\[&%$#_{}]"""
    ours += r"""|\\[`'^~u."rvc]\{[A-Za-z]\}|\{(\\(ss|o|ae|i)|[\[*`])?\}"""
    assert escape(text).isascii()
    assert not re.search(r"[\\&%$#_{}^~\n]", re.sub(ours, "", escape(text)))


def test_every_table_compiles_and_fits_an_articles_page(folder, both, tmp_path):
    need(shutil.which("pdflatex"), "pdflatex")
    for name, styles in ("tables", CORPUS), ("moderation/tables", MODERATION):
        write_tables(read_tables(ROOT / "results/published" / name), tmp_path / name, styles)
    files = [*folder.rglob("*.tex"), *tmp_path.rglob("*.tex")]
    assert len(files) > 50
    body = "".join(f"{file.read_text()}\\clearpage\n" for file in files)
    start = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
    (tmp_path / "paper.tex").write_text(f"{start}\n{body}\\end{{document}}")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-draftmode", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-2000:]
    assert not re.findall("Overfull.*|Float too large.*|Missing character.*", done.stdout)


def test_olid_in_an_experiment_keeps_its_own_report_and_winner(folder, tmp_path):
    shutil.copytree(folder / DANISH, tmp_path / DANISH)
    entrants = {name: systems(DANISH)[name] for name in ("weak", "steady")}
    tabulated(tmp_path, "olid", entrants, [DANISH, TEST_ONLY])
    assert 'id="table-cross_corpus_matrix"' in page_of(tmp_path / "olid")
    tables, _ = experiment(tmp_path, [*entrants], ["olid", DANISH])
    winners = tables["results_test"].set_index("system")[["olid", DANISH]][2:]
    assert winners.stack().dropna().to_dict() == {
        ("2019 winner", "olid"): 0.829,
        ("2020 winner", DANISH): 0.812,
    }
    assert list(tables["comparisons"].query("corpus == 'olid'")["claim"]) == ["steady beats weak"]


def test_an_experiment_links_to_each_report_wherever_it_lies(folder, tmp_path):
    """Once published, OLID's report is in the folder that holds the others."""
    shutil.copytree(folder / DANISH, tmp_path, dirs_exist_ok=True)
    out = [tmp_path / "experiment" / name for name in ("summary.tsv", "tables", "figures", "page")]
    report_experiment.main("trial", ["steady"], [DANISH], [DANISH], [tmp_path / "tables"], *out)
    assert 'href="../report.html"' in out[-1].read_text()
