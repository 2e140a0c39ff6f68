// A click on a term, in a sentence or in a picture, opens its meaning beside it.

function explainTerms() {
  const card = Object.assign(document.createElement("div"), { className: "meaning", popover: "auto", role: "status" });
  document.body.append(card);
  const open = (event) => {
    const [word] = event.composedPath().filter((one) => one.dataset?.term);
    const meaning = window.frame.meanings[word?.dataset.term];
    if (!meaning) return;
    event.preventDefault();
    card.innerHTML = meaning; // the app's own words, escaped by the server
    card.showPopover();
    const [at, own] = [word.getBoundingClientRect(), card.getBoundingClientRect()];
    const below = at.bottom + own.height + 14 < innerHeight;
    card.style.left = `${Math.max(8, Math.min(at.left - 12, innerWidth - own.width - 8))}px`;
    card.style.top = `${Math.max(8, below ? at.bottom + 6 : at.top - own.height - 6)}px`;
  };
  addEventListener("click", open);
  addEventListener("keydown", (event) => (["Enter", " "].includes(event.key) ? open(event) : card.hidePopover()), true);
  for (const type of ["scroll", "popstate"]) addEventListener(type, () => card.hidePopover(), true);
}
