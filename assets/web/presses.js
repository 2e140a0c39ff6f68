// Passes on a press of a button that explorer/app/presses.py wrote, by click or by its key.

export default function ({ data, parentElement, setTriggerValue }) {
  const first = !window.presses;
  const send = (...event) => {
    setTriggerValue(...event);
    window.outbox?.copy(parentElement.host, ...event);
  };
  window.presses = { verbs: JSON.parse(data), send };
  if (!first) return;
  let focused; // a redraw replaces the button, and the keyboard should not lose its place
  addEventListener("click", ({ target, detail }) => {
    const press = target.closest?.("[data-press]")?.dataset.press;
    focused = !detail && target === document.activeElement && target.dataset.focus;
    if (window.presses.verbs.includes(press?.split(" ")[0])) window.presses.send("press", press);
  });
  addEventListener("keydown", (event) => {
    const typing = event.composedPath()[0].matches?.("input, textarea, select");
    if (typing || event.ctrlKey || event.altKey || event.metaKey || !/^[a-z]$/i.test(event.key)) return;
    document.querySelector(`button[data-key="${event.key.toLowerCase()}"]`)?.click();
  });
  // Streamlit sends a box's text only when it is left, so a reload would lose a long note.
  let pause;
  for (const type of ["input", "compositionend"]) {
    addEventListener(type, ({ target, isComposing }) => {
      clearTimeout(pause);
      if (isComposing || !target.matches?.(".st-key-boxes textarea")) return;
      const apply = new KeyboardEvent("keydown", { key: "Enter", ctrlKey: true, bubbles: true });
      pause = setTimeout(() => target.dispatchEvent(apply), 800);
    });
  }
  new MutationObserver(() => {
    if (focused && document.activeElement === document.body) {
      document.querySelector(`[data-focus="${focused}"]:enabled`)?.focus();
    }
  }).observe(document.body, { subtree: true, childList: true });
}
