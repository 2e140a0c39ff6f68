// Keeps the lab's progress in this browser. Each entry is an item of its own, so that two tabs
// never write over each other's work, and each tab tells its server what the other wrote.

const PREFIX = "ctr-explorer.lab.1/";

export default function ({ data, setTriggerValue }) {
  const { visit, loaded, writes } = JSON.parse(data);
  if (!window.lab) listen();
  if (window.lab?.visit !== visit) window.lab = { visit, written: 0 };
  const lab = window.lab;
  lab.report = () => setTriggerValue("held", { written: lab.written, items: items() });
  const fresh = Object.entries(writes).filter(([, [number]]) => number > lab.written);
  try {
    for (const [key, [number, value]] of fresh.sort(([, [a]], [, [b]]) => a - b)) {
      if (value === null) localStorage.removeItem(PREFIX + key);
      else localStorage.setItem(PREFIX + key, value);
      lab.written = number;
    }
  } catch {
    // The browser forbids storage, so the server goes on holding the writes.
  }
  if (!loaded) lab.report();
}

function items() {
  try {
    const own = Object.entries(localStorage).filter(([key]) => key.startsWith(PREFIX));
    return Object.fromEntries(own.map(([key, value]) => [key.slice(PREFIX.length), value]));
  } catch {
    return null;
  }
}

function listen() {
  let soon;
  addEventListener("storage", () => {
    clearTimeout(soon); // one report for a burst of writes
    soon = setTimeout(() => window.lab.report(), 50);
  });
  // Enter presses the form's button, once the box has sent what was typed.
  addEventListener(
    "keydown",
    ({ key, isComposing, target }) => {
      const open = target.getAttribute?.("aria-expanded") === "true";
      if (key !== "Enter" || isComposing || open || !target.matches?.("input")) return;
      const button = target.closest(".st-key-lab-form")?.querySelector('button[kind="primary"]');
      setTimeout(() => button?.click(), 30);
    },
    true,
  );
}
