// What Streamlit leaves undone on every page: the page's language, its own few words in that
// language, one step of Back for each thing that the visitor did, work that survives a reload
// or a sleep, a new step that starts at the top, and a place inside a host's frame.

const TOKEN = "ctr-explorer.left";

export default function ({ data, setTriggerValue }) {
  const first = !window.frame;
  const [{ lang, hints, meanings, drawer, bare_drawer }, { token, place }] = JSON.parse(new TextDecoder().decode(data));
  const changed = window.frame?.lang !== lang;
  if (!first && window.frame.place !== place) document.querySelector('[data-testid="stMain"]').scrollTo(0, 0);
  if (!first && window.frame.token !== token) setTriggerValue("resume", window.frame.token);
  window.frame = { lang, token, meanings, place, hints: hints.map(([from, to]) => [pattern(from), to]) };
  document.documentElement.lang = lang;
  if (first) {
    explainTerms();
    oneEntryForEachGesture();
    closeTheDrawerBehindALink();
    swipesLeaveSlidersAlone();
    markWhyFilesFailed();
    window === parent ? dropReportsToNobody() : settleInFrame();
    handOver((earlier) => setTriggerValue("resume", earlier));
    new MutationObserver((changes) => {
      if (window.frame.lang === "en") return;
      for (const { target, addedNodes, type } of changes) {
        for (const node of type === "childList" ? addedNodes : [target]) translate(node);
      }
    }).observe(document.body, {
      subtree: true,
      childList: true,
      characterData: true,
      attributeFilter: LABELS,
    });
  }
  if (changed) {
    translate(document.body);
    document.documentElement.style.setProperty("--drawer", JSON.stringify(drawer));
    document.documentElement.style.setProperty("--bare-drawer", JSON.stringify(bare_drawer));
  }
}

// Streamlit adds an entry for a new page, and another when the server writes its link.
function oneEntryForEachGesture() {
  let acted = false;
  for (const type of ["pointerdown", "click", "keydown", "input"]) {
    addEventListener(type, () => (acted = true), true);
  }
  addEventListener("popstate", () => (acted = false));
  const push = history.pushState.bind(history);
  history.pushState = (...entry) => {
    acted ? push(...entry) : history.replaceState(...entry);
    acted = false;
  };
}

// On a phone the menu would stay open over the page that was chosen from it.
function closeTheDrawerBehindALink() {
  addEventListener("click", ({ target }) => {
    if (innerWidth < 768 && target.closest?.('[data-testid="stSidebarNavLink"], [class*="st-key-lesson-"]')) {
      document.querySelector('[data-testid="stSidebarCollapseButton"] button')?.click();
    }
  });
}

// A slider jumps to a finger as it lands, even one that is about to scroll. A tap still sets it,
// through the mouse events that follow a tap, and so does dragging its handle.
function swipesLeaveSlidersAlone() {
  const hide = (event) => {
    const track = event.target.closest?.('[data-testid="stSlider"] [role="group"] > div');
    const handle = track?.querySelector('[data-testid="stSliderThumbValue"]').parentElement;
    if (track && !handle.contains(event.target) && event.pointerType !== "mouse") event.stopPropagation();
  };
  for (const type of ["pointerdown", "touchstart"]) addEventListener(type, hide, true);
}

// A file that is refused and one whose upload breaks off look alike. data.css tells them apart.
function markWhyFilesFailed() {
  new MutationObserver(() => {
    if (!window.frame.place.startsWith("data ")) return;
    for (const why of document.querySelectorAll('[data-testid="stFileChip"] [role="alert"]')) {
      why.dataset.cause ??= /or smaller|Only one|code 413/.test(why.textContent) ? "refused" : "broken";
    }
  }).observe(document.body, { subtree: true, childList: true });
}

// Streamlit reports each redraw to the page that embeds it. With no such page it hears itself, and
// checks every report against its list of trusted hosts, which delays the picture.
function dropReportsToNobody() {
  const post = postMessage.bind(window);
  window.postMessage = (message, ...rest) => message?.stCommVersion || post(message, ...rest);
}

// Community Cloud shows the app in a frame, which gets no key until it has the focus. It also lays
// its own buttons over two corners, which the style sheets keep clear.
function settleInFrame() {
  document.documentElement.classList.add("framed");
  focus();
}

// The token is stored only between leaving and loading, so a duplicated tab does not get it.
function handOver(resume) {
  const take = () => {
    const token = sessionStorage.getItem(TOKEN);
    sessionStorage.removeItem(TOKEN);
    return token;
  };
  try {
    const earlier = take();
    if (earlier) resume(earlier);
    const leave = () => sessionStorage.setItem(TOKEN, window.frame.token);
    addEventListener("pagehide", leave);
    addEventListener("pageshow", take);
    document.addEventListener("freeze", leave); // a frozen tab may be discarded with no other event
    document.addEventListener("resume", take);
  } catch {
    // The browser forbids storage, so a reload starts afresh.
  }
}

const LABELS = ["aria-label", "title", "placeholder"];
// Where a visitor's own text can be: it stays as it is, even if it reads like one of the hints.
const THEIRS = '[data-testid="stHtml"], [data-testid="stCode"], [data-key], [data-tag]';
const english = new WeakMap(); // for each node, what was translated

function pattern(hint) {
  const escaped = hint.replace(/[.*+?^$()|[\]\\]/g, "\\$&");
  return new RegExp(`^${escaped.replace("{n}", "(.+)")}$`);
}

function translate(node) {
  if (node.nodeType === Node.TEXT_NODE) {
    if (node.parentElement?.closest(THEIRS)) return;
    reword(node, "text", node.data, (text) => (node.data = text));
  } else if (node.nodeType === Node.ELEMENT_NODE) {
    for (const name of LABELS.filter((one) => node.hasAttribute(one))) {
      reword(node, name, node.getAttribute(name), (text) => node.setAttribute(name, text));
    }
    node.childNodes.forEach(translate);
  }
}

function reword(node, place, now, write) {
  const before = english.get(node)?.[place];
  const source = before?.shown === now ? before.source : now;
  const hint = window.frame.hints.find(([from]) => from.test(source));
  if (!hint) return;
  const shown = hint[1].replace("{n}", () => hint[0].exec(source)[1]);
  english.set(node, { ...english.get(node), [place]: { source, shown } });
  if (shown !== now) write(shown);
}
