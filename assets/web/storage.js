// Keeps a store of explorer/app/storage.py in this browser. Each entry is an item of its own, so
// that two tabs never write over each other's work, and each tab tells its server what the other
// wrote.

const stores = (window.stores ??= {});

export default function ({ data, setTriggerValue }) {
  const { name, visit, loaded, writes } = JSON.parse(data);
  const prefix = `ctr-explorer.${name}/`;
  if (!stores[name]) listen(name, prefix);
  if (stores[name]?.visit !== visit) stores[name] = { visit, written: 0 };
  const store = stores[name];
  store.report = () => setTriggerValue("held", { written: store.written, items: items(prefix) });
  const fresh = Object.entries(writes).filter(([, [number]]) => number > store.written);
  try {
    for (const [key, [number, value]] of fresh.sort(([, [a]], [, [b]]) => a - b)) {
      if (value === null) localStorage.removeItem(prefix + key);
      else localStorage.setItem(prefix + key, value);
      store.written = number;
    }
  } catch {
    // The browser forbids storage, so the server goes on holding the writes.
  }
  if (!loaded) store.report();
}

function items(prefix) {
  try {
    const own = Object.entries(localStorage).filter(([key]) => key.startsWith(prefix));
    return Object.fromEntries(own.map(([key, value]) => [key.slice(prefix.length), value]));
  } catch {
    return null;
  }
}

function listen(name, prefix) {
  let soon;
  addEventListener("reconnected", () => stores[name].report()); // the last one may have been lost
  addEventListener("storage", ({ key }) => {
    if (key && !key.startsWith(prefix)) return;
    clearTimeout(soon); // one report for a burst of writes
    soon = setTimeout(() => stores[name].report(), 50);
  });
}
