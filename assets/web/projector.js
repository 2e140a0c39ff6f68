// What the projector's view needs of the browser: a picture that fits, and a window for the notes.

const CHANNEL = "ctr-explorer.notes";
const LEAST = 0.55; // of its width, to which a tall picture may shrink before the page scrolls

export default function ({ data }) {
  const projector = (window.projector ??= start());
  projector.notes = JSON.parse(data);
  projector.tell();
  projector.watch();
}

function start() {
  const channel = new BroadcastChannel(channelName());
  const observer = new ResizeObserver(() => requestAnimationFrame(fit));
  const projector = {
    tell: () => channel.postMessage(projector.notes),
    watch() {
      observer.disconnect();
      const parts = '[data-testid="stMainBlockContainer"], [data-testid="stMain"], .st-key-slide';
      document.querySelectorAll(parts).forEach((one) => observer.observe(one));
    },
  };
  channel.onmessage = ({ data: key }) => {
    if (key) document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    else projector.tell();
  };
  addEventListener("click", ({ target }) => {
    if (target.closest?.('[data-press="notes"]')) openNotes(channel.name, projector.notes.style);
  });
  return projector;
}

// The same after a reload, so that the window goes on following this tab, and no other.
function channelName() {
  let name = `${CHANNEL}.${Math.random()}`;
  try {
    sessionStorage.setItem(CHANNEL, (name = sessionStorage.getItem(CHANNEL) ?? name));
  } catch {
    // The browser forbids storage, so after a reload the notes have to be opened again.
  }
  return name;
}

function fit() {
  const host = [...document.querySelectorAll(".stApp:has(.ask) .st-key-slide *")].find((one) => one.shadowRoot);
  const [sheet, svg] = [".sheet", ".picture > svg"].map((part) => host?.shadowRoot.querySelector(part));
  if (!svg) return;
  sheet.style.maxWidth = "";
  if (innerWidth < 768) return; // a phone scrolls
  const page = document.querySelector('[data-testid="stMainBlockContainer"]');
  const least = LEAST * svg.getBoundingClientRect().width;
  for (let pass = 0; pass < 2; pass++) { // a narrower headline may take one more line
    const excess = page.getBoundingClientRect().height - innerHeight;
    const { width, height } = svg.getBoundingClientRect();
    if (excess <= 0) return;
    const fitting = Math.floor(Math.max(least, width * (1 - (excess + 1) / height)));
    Object.assign(sheet.style, { maxWidth: `${fitting}px`, marginInline: "auto" });
  }
}

function openNotes(name, style) {
  const page = `<!doctype html><meta charset="utf-8"><style>${style}</style><body><time></time><main></main>
    <script>(${followSlides})(${JSON.stringify(name)})</script>`;
  open(URL.createObjectURL(new Blob([page], { type: "text/html" })), name, "popup,width=640,height=600")?.focus();
}

// Runs in the notes' window. The server has escaped every user's text.
function followSlides(name) {
  const channel = new BroadcastChannel(name);
  channel.onmessage = ({ data }) => {
    document.title = data.title;
    document.documentElement.lang = data.lang;
    document.querySelector("main").innerHTML = data.html;
  };
  channel.postMessage("");
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.altKey || event.metaKey || !/^(Arrow|Page|Home|End|v$)/.test(event.key)) return;
    event.preventDefault();
    channel.postMessage(event.key);
  });
  addEventListener("click", ({ target }) => target.value && channel.postMessage(target.value));
  const began = Date.now();
  setInterval(() => {
    const seconds = Math.floor((Date.now() - began) / 1000);
    document.querySelector("time").textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  }, 250);
}
