// Steps through an exported page's figures. A question hides later figures until it is answered.
const sections = [...document.querySelectorAll("section")];
let page = 0;
let nth = 0;

const isOpen = (section) => section.querySelector("form") && !section.classList.contains("answered");
const figuresOf = (section) => [...section.querySelectorAll(isOpen(section) ? ".question" : ".step")];

function show() {
  document.querySelectorAll(".shown").forEach((element) => element.classList.remove("shown"));
  const figures = figuresOf(sections[page]);
  sections[page].classList.add("shown");
  figures[nth].classList.add("shown");
  const parts = [];
  if (sections.length > 1) parts.push(`Page ${page + 1} of ${sections.length}`);
  if (figures.length > 1) parts.push(`picture ${nth + 1} of ${figures.length}`);
  document.getElementById("place").textContent = parts.join(", ");
}

function answer(section) {
  const right = section.querySelector("form").dataset.answer;
  const guess = section.querySelector("input").value.trim();
  const matches = guess !== "" && (guess === right || Number(guess) === Number(right));
  const verdict = section.querySelector(".verdict");
  verdict.textContent = (matches ? "Right: " : guess ? `Not ${guess}: it is ` : "It is ") + right + ".";
  verdict.classList.toggle("right", matches || !guess);
  section.classList.add("answered");
  show();
}

function move(by, wholePage) {
  if (by > 0 && isOpen(sections[page])) return answer(sections[page]);
  if (!wholePage && figuresOf(sections[page])[nth + by]) {
    nth += by;
  } else if (sections[page + by]) {
    page += by;
    nth = 0;
  }
  show();
}

document.addEventListener("submit", (event) => {
  event.preventDefault();
  answer(sections[page]);
  document.activeElement.blur();
});
document.addEventListener("keydown", (event) => {
  const by = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 }[event.key];
  if (!by || event.altKey || (event.target.value && event.key.startsWith("Arrow"))) return;
  event.preventDefault();
  move(by, event.key.startsWith("Page") && sections.length > 1);
});
document.getElementById("back").onclick = () => move(-1);
document.getElementById("on").onclick = () => move(1);
show();
