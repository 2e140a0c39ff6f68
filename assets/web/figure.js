// Shows the markup of explorer/draw/figure.py, which has escaped every user's text.
// Streamlit calls this again on each change of data, so the frame is built once and kept.

const WIDTH_STEP = 20;
const awaited = (window.awaitedFiles ??= new Set());

export default function ({ data, parentElement, setTriggerValue }) {
  const view = (parentElement.view ??= new View(parentElement));
  view.send = (...event) => {
    setTriggerValue(...event);
    window.outbox?.copy(parentElement.host, ...event);
  };
  view.show(JSON.parse(new TextDecoder().decode(data)));
}

class View {
  constructor(parent) {
    const root = document.createElement("div");
    root.className = "figure";
    root.innerHTML = `<div class="sheet"><div class="picture" role="group"></div></div><div class="tools">
      <div class="player"><button class="play"></button><input type="range" min="0"><output></output></div><p></p>
      ${["png", "svg", "csv"].map((k) => `<button value="${k}">↓ ${k.toUpperCase()}</button>`).join("")}
    </div>`;
    parent.append(root);
    this.root = root;
    [this.sheet, this.tools] = root.children;
    this.picture = this.sheet.firstChild;
    this.plots = new Plots(this.sheet);
    new ResizeObserver(() => this.data && this.fits()).observe(root);
    [this.player, this.summary, ...this.saves] = this.tools.children;
    [this.play, this.scrub, this.step] = this.player.children;

    const act = (text) => text && this.send("act", JSON.parse(text));
    this.picture.onclick = ({ target }) => {
      act(target.closest("[data-set]")?.dataset.set);
      this.reveal(target.closest("[data-opens]"));
    };
    // Typing replaces a cell's number. Safari's own click would put a caret inside it.
    this.picture.onmousedown = (event) => {
      if (!event.target.dataset.template || event.target.typing) return;
      event.preventDefault();
      event.target.focus();
    };
    this.picture.onchange = ({ target }) => target.options && act(target.value);
    // Whatever was typed is sent, even the number that is drawn: another may be on its way.
    const enter = (box) => {
      if (box.typing) this.send("act", filledIn(box));
      box.typing = false;
    };
    this.picture.oninput = ({ target }) => (target.typing = !target.options);
    this.picture.onkeydown = (event) => {
      if (event.key === "Enter" && !event.isComposing && event.target.dataset.template) {
        enter(event.target);
        event.target.select();
      }
      if (event.target.dataset.set && ["Enter", " "].includes(event.key)) {
        event.preventDefault();
        act(event.target.dataset.set);
      }
    };
    this.picture.addEventListener("focusout", ({ target }) => enter(target));
    this.picture.addEventListener("focusin", ({ target }) => {
      if (!target.dataset.template) return;
      asDrawn(target); // what it last sent may have been refused
      target.select();
    });
    this.play.onclick = () => (this.timer ? this.pause() : this.start());
    this.scrub.oninput = () => {
      this.stop();
      this.held = true;
      this.seek(Number(this.scrub.value));
    };
    this.scrub.onchange = this.scrub.onpointerup = () => this.pause();
    // Whatever is clicked, such as a download, is meant for the frame on screen.
    const interrupt = (event) => {
      if (!root.isConnected) return removeEventListener("click", interrupt, true);
      if (this.timer && event.composedPath()[0] !== this.play) this.pause();
    };
    addEventListener("click", interrupt, true);
    addEventListener("popstate", () => {
      if (!this.film) return;
      this.sent = null;
      this.stop();
      this.follow();
    });
    // A clicker's keys. In the middle of typing, only Page Up and Page Down are ours.
    const press = (event) => {
      if (!root.isConnected) return removeEventListener("keydown", press, true);
      const action = this.data.keys[event.key];
      const [target] = event.composedPath();
      if (!action || event.altKey || event.metaKey) return;
      if (target.typing && !event.key.startsWith("Page")) return;
      if (target.typing) target.blur();
      event.preventDefault();
      event.stopPropagation();
      this.send("act", action);
    };
    addEventListener("keydown", press, true);
    for (const button of this.saves) {
      button.onclick = () => {
        const asked = { name: this.data.name, kind: button.value, id: Math.random() };
        awaited.add(asked.id);
        this.send("save", asked);
      };
    }
  }

  show(data) {
    this.data = data;
    this.asked = null;
    // The first picture waits for its width, so that a phone never shows the wide one.
    if ((this.fits() || this.html) && data.html !== this.html) this.draw();
    if (this.html) this.plots.show(data);
    this.follow();
    Object.assign(this.root.dataset, { name: data.name, untrained: data.untrained });
    this.picture.classList.toggle("still", data.still);
    this.root.classList.toggle("player-first", data.playerFirst);
    this.root.lang = data.lang;
    this.picture.ariaLabel = data.summary;
    if (data.explained !== this.explained) this.summary.innerHTML = this.explained = data.explained;
    this.tools.hidden = !data.tools;
    this.scrub.ariaLabel = data.words.scrub;
    for (const button of this.saves) button.title = data.words.save;
    for (const file of data.files) if (awaited.delete(file.id)) save(file, this.plots);
  }

  // If the picture was laid out for another width, ask for this one. A scrollbar alone is no cause.
  fits() {
    const [least, most] = this.data.widths;
    if (!this.root.clientWidth) return true;
    const room = Math.min(Math.max(this.root.clientWidth, least), most);
    if (room >= this.data.width && room < this.data.width + 2 * WIDTH_STEP) return true;
    const wanted = room - (room % WIDTH_STEP);
    if (wanted !== this.asked) this.send("width", (this.asked = wanted));
    return false;
  }

  draw() {
    this.html = this.data.html;
    const focused = this.picture.querySelector(":focus")?.ariaLabel;
    const fresh = this.picture.cloneNode();
    fresh.innerHTML = this.data.html;
    const working = () => this.working().at(-1);
    const asked = this.picture.firstChild && !working();
    morph(this.picture, fresh);
    if (asked) working()?.scrollIntoView({ block: "nearest" }); // it opens below the fold
    this.picture.querySelectorAll("input, select").forEach(asDrawn);
    const controls = [...this.picture.querySelectorAll("[aria-label]")];
    if (focused) controls.find((one) => one.ariaLabel === focused)?.focus({ preventScroll: true });
    this.moving = null;
  }

  // On a narrow screen, what a click opens stands below what was clicked, and out of sight.
  reveal(opener) {
    const opened = opener && this.picture.querySelector(`[data-name="${opener.dataset.opens}"]`);
    if (opened?.getBoundingClientRect().top > opener?.getBoundingClientRect().bottom) {
      const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
      opened.scrollIntoView({ behavior: calm ? "instant" : "smooth" });
    }
  }

  working() {
    return [...this.picture.querySelectorAll('[data-name="working"]')];
  }

  // Go to the server's frame, unless the visitor is ahead of it: playing, dragging, or just paused.
  follow() {
    const { frames, frame } = this.data;
    const film = frames.map((one) => one.label).join();
    if (film !== this.film) this.stop();
    if (film !== this.film || frame === this.sent) this.sent = null;
    [this.film, this.last] = [film, frames.length - 1];
    this.player.hidden = this.last < 1;
    this.play.textContent = this.data.words[this.timer ? "pause" : "play"];
    this.scrub.max = this.last;
    if (film) this.seek(this.timer || this.held ? this.frame : (this.sent ?? frame));
    else this.summary.style.visibility = "";
  }

  seek(frame) {
    const drawn = frame === this.data.frame;
    if (!drawn) {
      this.moving ??= [...this.picture.querySelectorAll("[data-frames]")].map((element) => [
        element,
        Object.entries(JSON.parse(element.dataset.frames)),
      ]);
    }
    for (const [element, tracks] of this.moving ?? []) {
      for (const [name, values] of tracks) {
        if (name === "text") element.textContent = values[frame];
        else element.setAttribute(name, values[frame]);
      }
    }
    this.scrub.value = this.frame = frame;
    this.step.textContent = this.data.frames[frame].label;
    // Sentences and sums speak of the frame that the server drew.
    const said = [this.summary, ...this.picture.querySelectorAll(".headline"), ...this.working()];
    for (const words of said) words.style.visibility = drawn ? "" : "hidden";
  }

  start() {
    if (this.frame === this.last) this.seek(0);
    this.root.style.setProperty("--frame", `${this.data.frameMs}ms`);
    this.picture.getBoundingClientRect(); // so that marks jump to this frame, and glide from it
    this.picture.classList.add("playing");
    this.play.textContent = this.data.words.pause;
    this.timer = setInterval(() => {
      this.seek(this.frame + 1);
      if (this.frame === this.last) this.pause();
    }, this.data.frameMs);
  }

  stop() {
    this.timer = clearInterval(this.timer);
    this.held = false;
    this.picture.classList.remove("playing");
    this.play.textContent = this.data.words.play;
  }

  // The frame becomes part of the view, so the link, a download and a slide all hold it.
  pause() {
    this.stop();
    if (this.frame === (this.sent ?? this.data.frame)) return;
    this.sent = this.frame === this.data.frame ? null : this.frame;
    this.send("act", this.data.frames[this.frame].pause);
  }
}

function filledIn({ dataset, value }) {
  return JSON.parse(dataset.template, (_, text) => text.replace?.("#", () => value) ?? text);
}

// Alters only what differs, so that a redraw loses no half-made click and no half-typed number.
function morph(now, fresh) {
  for (const name of now.getAttributeNames()) {
    if (!fresh.hasAttribute(name)) now.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (now.getAttribute(name) !== value) now.setAttribute(name, value);
  }
  const [olds, news] = [[...now.childNodes], [...fresh.childNodes]];
  if (news.length > 2000 && news.length !== olds.length) return now.replaceChildren(...news); // quicker
  olds.slice(news.length).forEach((old) => old.remove());
  news.forEach((node, n) => {
    if (!olds[n]) now.append(node);
    else if (olds[n].nodeName !== node.nodeName) olds[n].replaceWith(node);
    else if (node.nodeType === Node.TEXT_NODE) olds[n].data = node.data;
    else if (!olds[n].isEqualNode(node)) morph(olds[n], node);
  });
}

function asDrawn(control) {
  if (control.options) {
    control.selectedIndex = [...control.options].findIndex((option) => option.defaultSelected);
  } else if (control.select && !control.typing && control.value !== control.defaultValue) {
    control.value = control.defaultValue;
    if (control.matches(":focus")) control.select();
  }
}

async function save({ name, kind, content }, plots) {
  if (kind !== "csv") content = await plots.asShown(content);
  let blob = new Blob([content], { type: kind === "csv" ? "text/csv" : "image/svg+xml" });
  if (kind === "png") {
    const image = Object.assign(new Image(), { src: URL.createObjectURL(blob) });
    await image.decode();
    const canvas = new OffscreenCanvas(2 * image.width, 2 * image.height);
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    blob = await canvas.convertToBlob();
  }
  const link = { href: URL.createObjectURL(blob), download: `${name}.${kind}` };
  Object.assign(document.createElement("a"), link).click();
}
