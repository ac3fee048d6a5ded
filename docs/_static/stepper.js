// Turns the pages of a stepper whose frames are all in the page, as templates.
function startStepper(stepper) {
  const [back, next, slider, union, guessFirst, choices, screen] = [
    ".back", ".next", "[type=range]", "select", "[type=checkbox]", ".choices", ".screen",
  ].map((selector) => stepper.querySelector(selector));
  const stories = stepper.querySelectorAll(".story");

  function paint(template, verdict = "") {
    const scrolled = screen.querySelector("div")?.scrollLeft ?? 0;
    screen.replaceChildren(template.content.cloneNode(true));
    screen.querySelector("b").after(verdict);
    screen.querySelector("div").scrollLeft = scrolled;
    choices.replaceChildren();
  }

  function show() {
    const frames = stories[union?.selectedIndex ?? 0].children;
    slider.max = frames.length - 1;
    const frame = frames[slider.valueAsNumber];
    const question = guessFirst.checked && frame.content.querySelector("template");
    paint(question || frame);
    for (const [option, isRight] of question ? JSON.parse(question.dataset.options) : []) {
      const choice = choices.appendChild(document.createElement("button"));
      choice.textContent = option;
      choice.onclick = () => {
        paint(frame, ` ${isRight ? "Yes," : "No, not"} “${option}”.`);
        next.focus();
      };
    }
  }

  back.onclick = () => { slider.stepDown(); show(); };
  next.onclick = () => { slider.stepUp(); show(); };
  stepper.oninput = show;
  show();
}

document.addEventListener("DOMContentLoaded", () => {
  document.querySelectorAll(".fss3c-stepper").forEach(startStepper);
  // A self-check's options are coloured by the mark that their explanation starts with.
  for (const option of document.querySelectorAll("#self-check details")) {
    option.classList.add(option.textContent.includes("✓") ? "right" : "wrong");
  }
});
