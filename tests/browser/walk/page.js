// The walk's survey of a page: its controls, what its widgets show, and its picture.

window.walk = { waits: {} };
addEventListener("submit", ({ target }) => (walk.leaving = target.matches(".door")), true);

// While a model trains, the page keeps asking how far it is, and the line is never still.
walk.quiet = (since) => {
  const still = line.inFlight === 0 && performance.now() - Math.max(line.stirred, since) > 90;
  const training = document.querySelector(".badge[style]") && performance.now() - since > 2000;
  const drawn = document.querySelector('[data-test-script-state="notRunning"] h1:not(.waking *)');
  const answered = performance.now() - line.asked > 3000; // or it needed no answer
  return Boolean(!walk.leaving && drawn && answered && (still || training));
};

const KINDS = {
  link: 'a[href]:not([href^="#"])',
  option: '[role="radio"], [data-testid="stRadio"] label:has(input)',
  toggle: 'label:has([role="switch"])',
  slider: 'input[type="range"]',
  list: 'input[role="combobox"]',
  file: 'input[type="file"]',
  box: 'input:not([type="radio"], [type="checkbox"])',
  select: "select",
  button: 'summary, [data-set], [data-series], .term, [data-testid="stTopNavSection"], button:not([aria-haspopup="listbox"], [data-testid*="Uploader"] *)',
};

function everything(selector, root = document) {
  const hosts = [...root.querySelectorAll("*")].filter((one) => one.shadowRoot);
  return [...root.querySelectorAll(selector), ...hosts.flatMap((one) => everything(selector, one.shadowRoot))];
}

const nameOf = (element) =>
  element.closest('[data-testid="stElementContainer"]')?.className.match(/st-key-(\S+?)(--\w+)?( |$)/)?.[1];

// By a menu, or by a phone's open sidebar.
function covered(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  const top = document.elementFromPoint(x + width / 2, Math.min(y + height / 2, innerHeight - 1));
  const cover = top?.closest('[data-testid="stSidebar"], [data-testid="stPopoverBody"]');
  return cover && !cover.contains(element);
}

walk.controls = () => {
  const all = everything(Object.values(KINDS).join());
  const shown = (one) => one.type === "file" || one.checkVisibility({ visibilityProperty: true });
  const dead = ':disabled, [aria-disabled="true"] *, [inert] *, .still *, [data-stale="true"] *';
  const shut = '[data-testid="stSidebar"][data-collapsed="true"] *, [aria-hidden="true"] *';
  walk.found = all.filter((one) => shown(one) && !one.matches(`${dead}, ${shut}`) && !covered(one));
  return walk.found.map((one, place) => ({
    place,
    kind: Object.keys(KINDS).find((kind) => one.matches(KINDS[kind])),
    region: one.getRootNode().host ? "figure" : one.closest(REGIONS)?.dataset.testid,
    name: nameOf(one),
    label: one.ariaLabel || one.textContent.trim().slice(0, 40),
    asks: one.options ? [...one.options].map((o) => o.value) : [one.dataset.set ?? one.dataset.template],
  }));
};
const REGIONS = ["stPopoverBody", "stTopNavPopover", "stSidebar", "stHeader", "stMain", "phoneBar"]
  .map((id) => `[data-testid="${id}"]`)
  .join();

// What each widget shows, by its name.
walk.widgets = () => {
  const shown = {};
  for (const box of document.querySelectorAll('[data-testid="stElementContainer"][class*="--"]')) {
    const one = (selector) => box.querySelector(selector);
    if (one(":disabled:not(button)") || box.matches('[data-stale="true"]')) continue;
    let value;
    if (one('[role="switch"]')) value = one("input").checked;
    else if (one('[data-testid="stMultiSelect"]')) {
      value = [...box.querySelectorAll("[data-tag] > span")].map((tag) => tag.textContent);
    } else if (one('[role="radiogroup"]')) {
      value = one('[aria-checked="true"], label:has(:checked)')?.textContent ?? "";
      shown[`${nameOf(box)} first`] = one('[role="radio"], label:has(input)').textContent;
    } else value = one("input")?.value;
    if (value !== undefined) shown[nameOf(box)] = value;
  }
  for (const chip of document.querySelectorAll(".phone-bar [data-setting]")) {
    shown[`bar-${chip.dataset.setting}`] = chip.ariaLabel.split(": ").at(-1);
  }
  return shown;
};

walk.picture = () => {
  const [figure] = everything(".figure");
  if (!figure) return null;
  return {
    text: figure.querySelector(".picture").textContent,
    width: figure.querySelector(".picture > svg")?.viewBox.baseVal.width ?? 0,
    untrained: figure.dataset.untrained === "true",
    playable: !figure.querySelector(".player").hidden,
    replaying: Boolean(figure.parentNode.view.timer),
  };
};
