// Streamlit drops what is pressed while its connection is down, or only seems to be up. So each
// press is copied here until the server has heard of it, and explorer/app/patches/inbox.py does the copies
// of those that never came. Buttons and boxes are watched from here. A component that sends a press
// of its own also calls `outbox.copy`.

const BOXES = '[data-testid="stTextInput"] input, [data-testid="stTextArea"] textarea';

export default function ({ data, setTriggerValue }) {
  const { visit, heard, offline } = JSON.parse(data);
  const outbox = (window.outbox ??= new Outbox());
  outbox.send = setTriggerValue;
  outbox.notice.textContent = offline;
  if (visit) outbox.hear(visit, heard);
}

class Outbox {
  copies = [];
  last = 0;
  typed = new Set();
  notice = Object.assign(document.createElement("p"), { className: "offline", role: "status", hidden: true });

  constructor() {
    document.body.append(this.notice);
    addEventListener("click", ({ target }) => {
      if (target.closest?.('[data-testid="stButton"] button:enabled')) this.copy(target);
    });
    addEventListener("input", ({ target }) => {
      if (!target.matches?.(BOXES)) return;
      this.typed = new Set([...this.typed, target].filter((box) => box.isConnected));
    });
    const app = document.querySelector('[data-testid="stApp"]');
    new MutationObserver(() => {
      const connected = app.dataset.testConnectionState === "CONNECTED";
      if (connected === this.notice.hidden) return;
      this.notice.hidden = connected;
      this.watch = connected ? clearInterval(this.watch) : setInterval(dismissStreamlitsAdvice, 200);
      if (!connected) return this.copyBoxes();
      dispatchEvent(new Event("reconnected"));
      this.resend();
    }).observe(app, { attributeFilter: ["data-test-connection-state"] });
  }

  // Its number travels in one message with the press itself, so the server hears both or neither.
  copy(element, ...event) {
    this.report(++this.last);
    this.copies.push({ number: this.last, key: keyOf(element), event });
  }

  // A box sends its text when it is left, but not when it is disabled under the typist's hands.
  // What was typed goes before the presses, which may be about it.
  copyBoxes() {
    const boxes = [...this.typed].filter((box) => box.isConnected);
    this.copies.unshift(...boxes.map((box) => ({ number: ++this.last, key: keyOf(box), text: box.value })));
    this.typed.clear();
  }

  hear(visit, heard) {
    if (visit === this.visit) {
      this.copies = this.copies.filter(({ number }) => number > heard);
      return;
    }
    // A new session, as after a restart, has the same boxes under keys with other endings.
    for (const copy of this.copies) if ("text" in copy) copy.key = copy.key.replace(/--\w+$/, "");
    if (!this.visit) this.copies = []; // they were made as this page loaded, and it heard them
    this.visit = visit;
    this.resend();
  }

  resend() {
    if (this.copies.length) this.report(this.last);
  }

  report(last) {
    this.send("copies", { visit: this.visit, last, copies: [...this.copies] });
  }
}

// It is meant for whoever runs the server, and it would cover the buttons of a vote.
function dismissStreamlitsAdvice() {
  document.querySelector('[data-testid="stDialog"] button')?.click();
}

function keyOf(element) {
  return element.closest('[class*="st-key-"]').className.match(/st-key-(\S+)/)[1];
}
