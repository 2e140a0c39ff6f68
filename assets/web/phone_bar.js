// The bar at the foot of a phone's screen: a chip for each setting, the count, and the control of
// the chosen chip. A tap shows at once, and the next builds on it, however slow the server is.

const PHONE = matchMedia("(max-width: 767px)"); // where the sidebar is a drawer

export default function ({ data, parentElement, setTriggerValue }) {
  const bar = (window.phoneBar ??= new Bar());
  bar.send = (...event) => {
    setTriggerValue(...event);
    window.outbox?.copy(parentElement, ...event);
  };
  bar.data = JSON.parse(data);
  bar.draw();
}

class Bar {
  taps = 0;
  tapped = {}; // by setting: its last tap's number and value
  element = make("div", "phone-bar");
  chips = make("div", "chips");
  count = make("p", "size");
  control = make("div", "control");

  constructor() {
    const top = make("div", "top");
    top.append(this.chips, this.count);
    this.count.append(make("b"), make("span"));
    this.element.append(top, this.control);
    this.element.dataset.testid = "phoneBar";
    PHONE.addEventListener("change", () => this.draw());
  }

  current({ key, value }) {
    return this.tapped[key]?.number > this.data.heard ? this.tapped[key].value : value;
  }

  draw() {
    const { settings, count } = this.data;
    const shown = PHONE.matches && settings.length > 0;
    document.documentElement.classList.toggle("with-bar", shown);
    if (!shown) return this.element.remove();
    if (!this.element.isConnected) document.querySelector('[data-testid="stApp"]').append(this.element);
    const chosen = settings.find(({ key }) => key === this.chosen) ?? settings[0];
    fill(this.chips, settings.map((one) => this.chip(one, one === chosen)));
    count.forEach((text, n) => (this.count.children[n].textContent = text));
    fill(this.control, chosen.options ? this.options(chosen) : this.stepper(chosen));
  }

  chip(setting, pressed) {
    const value = this.current(setting);
    const said = setting.options?.[value] ?? value;
    return {
      text: setting.options ? said : `${setting.symbol} ${said}`,
      "aria-label": `${setting.label}: ${said}`,
      "aria-pressed": pressed,
      "data-setting": setting.disabled ? null : setting.key,
      press: () => {
        this.chosen = setting.key;
        this.draw();
      },
    };
  }

  options(setting) {
    return Object.entries(setting.options).map(([value, text]) => ({
      text,
      "aria-pressed": value === this.current(setting),
      ...this.setter(setting, value, true),
    }));
  }

  stepper(setting) {
    const value = this.current(setting);
    const step = (text, to) => ({
      text,
      class: "step",
      "aria-label": `${setting.label} ${text}`,
      ...this.setter(setting, to, setting.low <= to && to <= setting.high),
    });
    return [step("−", value - 1), { text: `${setting.label}\u00a0=\u00a0${value}` }, step("+", value + 1)];
  }

  setter({ key, disabled }, value, allowed) {
    const action = { [key]: String(value) };
    return {
      disabled: disabled || !allowed ? "" : null,
      "data-set": JSON.stringify(action),
      press: () => {
        this.tapped[key] = { number: ++this.taps, value };
        this.send("tap", { number: this.taps, action });
        this.draw();
        bringUpThePicture();
      },
    };
  }
}

function make(tag, className = "") {
  return Object.assign(document.createElement(tag), { className });
}

// Elements are kept, since one that is replaced under a finger loses its tap.
function fill(parent, items) {
  items.forEach(({ text, press, ...attributes }, n) => {
    const [tag, old] = [press ? "button" : "output", parent.children[n]];
    const element = old?.localName === tag ? old : make(tag);
    if (element !== old) old ? old.replaceWith(element) : parent.append(element);
    for (const name of element.getAttributeNames()) attributes[name] ??= null;
    for (const [name, value] of Object.entries(attributes)) {
      value === null ? element.removeAttribute(name) : element.setAttribute(name, value);
    }
    if (element.textContent !== text) element.textContent = text;
    element.onclick = press;
  });
  while (parent.children.length > items.length) parent.lastChild.remove();
}

// The title and hints make way. The state of training stays, and so does a page scrolled further.
function bringUpThePicture() {
  const bottom = (selector) => document.querySelector(selector)?.getBoundingClientRect().bottom;
  const above = bottom(".st-key-lead .lead") - bottom('[data-testid="stHeader"]');
  if (above > 0) document.querySelector('[data-testid="stMain"]').scrollBy(0, above);
}
