// Keeps the lab's progress in this browser. Each entry is an item of its own, so that two tabs
// never write over each other's work.

const PREFIX = "ctr-explorer.lab.1/";

export default function ({ data, setTriggerValue }) {
  const { visit, loaded, changes } = JSON.parse(data);
  if (window.labWritten?.visit !== visit) window.labWritten = { visit, items: {} };
  const written = window.labWritten.items;
  try {
    for (const [key, value] of Object.entries(changes)) {
      if (written[key] === value) continue;
      if (value === null) localStorage.removeItem(PREFIX + key);
      else localStorage.setItem(PREFIX + key, value);
      written[key] = value;
    }
    if (loaded) return;
    const own = Object.entries(localStorage).filter(([key]) => key.startsWith(PREFIX));
    const items = own.map(([key, value]) => [key.slice(PREFIX.length), value]);
    setTriggerValue("held", JSON.stringify(Object.fromEntries(items)));
  } catch {
    if (!loaded) setTriggerValue("held", "null"); // the browser forbids storage
  }
}
