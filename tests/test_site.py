"""The reading site: it builds without a warning, its links hold, and it works in a browser."""

import json
import re
import subprocess
import sys
from functools import cache
from html import unescape
from importlib.util import find_spec
from pathlib import Path
from shutil import which
from urllib.parse import unquote, urlsplit

import pytest
from browser import chromium_page, missing

from fss3c import S3C
from fss3c.datasets import load_dishes
from fss3c.widgets import dimension_stepper, union_stepper

ROOT = Path(__file__).parent.parent
SITE = ROOT / "docs/_build/html"
LESSONS = sorted((ROOT / "notebooks").glob("*.ipynb"))


@pytest.fixture(scope="module")
def build():
    if not find_spec("myst_nb"):
        missing("the site extra")
    return subprocess.run([sys.executable, ROOT / "scripts/build_site.py"], capture_output=True, text=True)


@pytest.fixture(scope="module", params=[1366, 390], ids=["laptop", "phone"])
def page(build, request):
    if not which("npm"):
        missing("npm, for MathJax")
    with chromium_page(width=request.param, height=800) as page:
        page.route(re.compile("^https?:"), lambda route: route.abort())
        page.set_default_timeout(30_000)
        yield page


@cache
def html_of(path):
    return path.read_text(encoding="utf-8")


def test_it_builds_with_no_warning(build):
    assert (build.returncode, build.stderr) == (0, "")


def test_every_internal_link_and_picture_exists(build):
    pages = [path for path in SITE.rglob("*.html") if "_static" not in path.parts]
    assert len(pages) > len(LESSONS)
    broken = []
    for source in pages:
        for address in re.findall(r'<\w+[^<>]*? (?:href|src)="([^"]+)"', html_of(source)):
            link = urlsplit(unescape(address))
            target = (source.parent / unquote(link.path)).resolve() if link.path else source
            if not link.scheme and (
                not target.is_file()
                or link.fragment
                and f'id="{unquote(link.fragment)}"' not in html_of(target)
            ):
                broken.append((source.name, address))
    assert broken == []


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_has_its_pictures_and_the_glossary(build, lesson):
    article = (
        html_of(SITE / f"notebooks/{lesson.stem}.html").partition("<article")[2].partition("</article")[0]
    )
    outputs = [out for cell in json.loads(lesson.read_bytes())["cells"] for out in cell.get("outputs", [])]
    n_pictures = sum("image/png" in output.get("data", {}) for output in outputs)
    assert article.count("<img ") + article.count('class="fss3c-stepper') == n_pictures > 0
    assert 'href="glossary.html"' in article


def test_no_solved_assignment_is_on_the_site(build):
    names = [path.stem for path in (ROOT / "notebooks/assignments").glob("*.ipynb")]
    assert len(names) == 3
    assert [path for path in SITE.rglob("*") if path.stem in names] == []


def test_formulas_render_and_no_page_scrolls_sideways(page):
    for path in [*sorted(SITE.glob("notebooks/*.html")), *sorted(SITE.glob("docs/*.html"))]:
        page.goto(path.as_uri())
        if n_formulas := page.locator(".math").count():
            page.evaluate("async () => { await MathJax.startup.promise }")
            assert page.locator(".math > mjx-container > svg").count() == n_formulas, path.name
            assert page.locator("[data-mjx-error]").count() == 0, path.name
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), path.name


@pytest.mark.parametrize(
    ("lesson", "kind"),
    [("00_tour", "union"), ("00_tour", "dimension"), ("05_unions", "union"), ("06_dimensions", "dimension")],
)
def test_a_stepper_steps_as_the_widget_does(page, lesson, kind):
    dishes, _, pairs = load_dishes()
    model = S3C(2).fit(dishes, constraints=pairs)
    page.goto((SITE / f"notebooks/{lesson}.html").as_uri())
    stepper = page.locator(f".site-{kind}-stepper")
    caption = stepper.locator(".fss3c-caption")
    if kind == "dimension":
        stepper.locator("select").select_option(index=1)
    story = (union_stepper(model) if kind == "union" else dimension_stepper(model, 1)).story
    cells = json.loads((ROOT / f"notebooks/{lesson}.ipynb").read_bytes())["cells"]
    (cell,) = [cell for cell in cells if f"site-{kind}-stepper" in cell["metadata"].get("tags", [])]
    saved = "".join(cell["outputs"][-1]["data"]["text/plain"])
    assert saved.split(". ", 2)[2] in unescape(stepper.inner_html()), "the lesson steps another model"
    for step in range(story.n_steps):
        assert caption.text_content() == f"Step {step + 1} of {story.n_steps}. {story.frame(step).caption}"
        stepper.locator(".next").dispatch_event("click")
    assert stepper.locator(".screen svg").bounding_box()["width"] >= 680

    stepper.get_by_label("Step").fill("2")
    stepper.get_by_role("button", name="Back").click()
    stepper.get_by_label("Guess first").check()
    question = story.frame(1).question
    assert question.prompt in caption.text_content()
    stepper.get_by_role("button", name=next(iter(question.answers)), exact=True).click()
    assert "Yes," in caption.text_content()


def test_search_finds_a_lesson(page):
    page.goto((SITE / "search.html").as_uri() + "?q=backbone")
    page.locator('#search-results a[href*="06_dimensions"]').first.wait_for()


def test_the_menu_leads_to_a_lesson(page):
    page.goto((SITE / "index.html").as_uri())
    page.wait_for_url("**/docs/index.html")
    if page.viewport_size["width"] < 500:
        page.locator(".primary-toggle:visible").click()
    page.locator(".bd-docs-nav").get_by_role("link", name="Glossary").click()
    page.wait_for_url("**/glossary.html")
