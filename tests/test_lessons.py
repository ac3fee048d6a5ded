"""Each lesson's form, its widgets and its exercises. nbval checks its outputs."""

import re
from pathlib import Path

import matplotlib
import nbformat
import pytest
from driving import drive

from fss3c.teaching.checks import Verdict
from fss3c.widgets import Stepper

FOLDER = Path(__file__).parent.parent / "notebooks"
PATHS = sorted(FOLDER.glob("*.ipynb"))
every_lesson = pytest.mark.parametrize("path", PATHS, ids=lambda path: path.stem)


def sources(path, kind):
    return [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == kind]


@every_lesson
def test_saved_notebook_reads_without_a_kernel(path):
    notebook = nbformat.read(path, 4)
    assert "widgets" not in notebook.metadata
    for cell in notebook.cells:
        if cell.cell_type == "code":
            assert cell.execution_count
            assert len(cell.source.splitlines()) <= 25, cell.source
            for output in cell.outputs:
                assert output.output_type != "error" and output.get("name") != "stderr"
                assert not any("widget" in kind for kind in output.get("data", {}))
            if re.search(r"_(stepper|explorer)\(", cell.source.splitlines()[-1]):
                assert "image/png" in cell.outputs[-1].data


@every_lesson
def test_links_lead_to_the_neighbouring_lessons(path):
    prose = sources(path, "markdown")
    assert prose[0].startswith(f"# {path.name[:2]} · ")
    for target in re.findall(r"\]\((?!http|#)([^)#]+)", "\n".join(prose)):
        assert (FOLDER / target).parent == FOLDER and (FOLDER / target).exists(), target
    position = PATHS.index(path)
    for neighbour in PATHS[max(position - 1, 0) : position + 2]:
        assert neighbour == path or neighbour.name in prose[-1]


@every_lesson
def test_self_check_has_three_questions_with_every_answer_explained(path):
    (self_check,) = (text for text in sources(path, "markdown") if text.startswith("## Self-check"))
    questions = re.split(r"^\*\*\d\. ", self_check, flags=re.MULTILINE)[1:]
    assert len(questions) == 3
    for question in questions:
        assert sorted(re.findall(r"</summary>([✓✗]) .{10,}</details>", question)) == ["✓", "✗", "✗"]


@every_lesson
def test_every_widget_steps_and_every_solution_passes(path, monkeypatch, tmp_path):
    matplotlib.use("agg")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("matplotlib.pyplot.show", lambda: matplotlib.pyplot.close("all"))
    steppers, start = [], Stepper._start
    monkeypatch.setattr(Stepper, "_start", lambda stepper: (steppers.append(stepper), start(stepper)))

    names, verdicts = {"display": lambda *_: None}, []
    with matplotlib.rc_context():
        for code in sources(path, "code"):
            exec(code, names)
        exercises = re.findall(r'check\("([\d.]+)"', "\n".join(sources(path, "code")))
        check = names.get("check")
        names["check"] = lambda exercise, answer: verdicts.append((exercise, check(exercise, answer)))
        for solution in re.findall(
            r"Solution</summary>\s+```python\n(.*?)```", "\n".join(sources(path, "markdown")), re.S
        ):
            exec(solution, names)

    assert len(exercises) >= 2 or path.name.startswith("00")
    assert verdicts == [
        (exercise, Verdict(True, f"✓ Exercise {exercise} is right.")) for exercise in exercises
    ]
    names.clear()  # widgets must outlive the names that later cells reuse
    for stepper in dict.fromkeys(steppers):
        drive(stepper)
