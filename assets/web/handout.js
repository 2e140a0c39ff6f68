// Steps through a handout's slides. The address names the slide, and the history's state holds the
// reader's guesses, so a reload keeps both and nothing is stored.

const LETTERS = "ABCDE";
const SWIPE = 60; // px
const byId = (id) => document.getElementById(id);
const words = JSON.parse(byId("words").textContent);
const slides = [...document.querySelectorAll("section")];
const { guesses = {}, seen = {} } = history.state ?? {};
let slide;

const is = (one, kind) => one.classList.contains(kind);
const choicesOf = (one) => [...one.querySelectorAll(".choice")];
// Going back, or to the end, never gives away an answer.
const open = () => slides.filter((one) => !is(one, "answer") || seen[one.id]);

function show(wanted) {
  if (!wanted) return;
  if (wanted !== slide) scrollTo(0, 0);
  slide = wanted;
  seen[slide.id] = true;
  for (const one of slides) one.classList.toggle("current", one === slide);
  showGuess();
  byId("place").textContent = slide.querySelector("footer")?.textContent ?? "";
  byId("next").textContent = words[is(slide, "cover") ? "begin" : is(slide, "question") ? "reveal" : "next"];
  byId("next").disabled = slide === slides.at(-1);
  byId("back").disabled = slide === slides[0];
  try {
    history.replaceState({ guesses, seen }, "", `#${slide.id}`);
  } catch {
    // A sandboxed preview forbids it, and Safari does after 100 quick steps.
  }
}

function showGuess() {
  const choices = choicesOf(slide);
  const guess = guesses[slide.dataset.beat];
  choices.forEach((one, n) => {
    one.classList.toggle("guessed", n === guess);
    if (one.matches("button")) one.setAttribute("aria-pressed", n === guess);
  });
  const line = slide.querySelector(".guess");
  if (!line) return;
  const right = choices.findIndex((one) => is(one, "right"));
  const said = words.guess[right < 0 ? "open" : right === guess ? "right" : "wrong"];
  line.textContent = guess in choices ? said.replace("#", LETTERS[guess]) : "";
}

const forward = () => show(slides[slides.indexOf(slide) + 1]);
const back = () => show(open()[open().indexOf(slide) - 1]);
const follow = () => show(slides.find((one) => `#${one.id}` === location.hash) ?? slides[0]);

function guess(n) {
  if (!is(slide, "question") || !(n in choicesOf(slide))) return;
  guesses[slide.dataset.beat] = n;
  show(slide);
}

function tap(n) {
  const versions = [...slide.querySelectorAll(".version")];
  versions.forEach((one, k) => one.classList.toggle("chosen", k === n));
  return versions[n].querySelector(`[data-tap="${n}"]`);
}

addEventListener("click", ({ target }) => {
  const [choice, tapped] = [target.closest(".choice"), target.closest("[data-tap]")];
  if (choice) guess(choicesOf(slide).indexOf(choice));
  if (tapped) tap(+tapped.dataset.tap);
});

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
  const moves = {
    ArrowRight: forward,
    PageDown: forward,
    ArrowLeft: back,
    PageUp: back,
    Home: () => show(slides[0]),
    End: () => show(open().at(-1)),
    ...Object.fromEntries([...LETTERS.toLowerCase()].map((letter, n) => [letter, () => guess(n)])),
  };
  if (document.documentElement.scrollHeight <= innerHeight + 1) {
    Object.assign(moves, { ArrowDown: forward, ArrowUp: back }); // some clickers; else they scroll
    if (!target.closest("button")) moves[" "] = forward;
  }
  if (target.dataset.tap) moves.Enter = moves[" "] = () => tap(+target.dataset.tap).focus();
  const move = moves[key.length === 1 ? key.toLowerCase() : key];
  if (!move) return;
  event.preventDefault();
  move();
});

let finger;
addEventListener("touchstart", ({ touches }) => {
  finger = touches.length === 1 ? { x: touches[0].clientX, y: touches[0].clientY } : null;
});
addEventListener("touchend", ({ changedTouches: [end] }) => {
  if (!finger || visualViewport.scale > 1.05) return; // a reader who has zoomed in is panning
  const [across, down] = [end.clientX - finger.x, end.clientY - finger.y];
  if (Math.abs(across) > Math.max(SWIPE, 2 * Math.abs(down))) (across < 0 ? forward : back)();
});

byId("next").onclick = forward;
byId("back").onclick = back;
byId("print").onclick = () => print();
addEventListener("hashchange", follow);
for (const one of document.querySelectorAll("details")) one.open = true;
document.documentElement.classList.add("stepping");
window.frame = words; // terms.js reads its meanings
explainTerms();
follow();
