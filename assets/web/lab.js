// Enter presses the lab form's button, once the box has sent what was typed.

export default function () {
  const press = ({ key, isComposing, target }) => {
    const open = target.getAttribute?.("aria-expanded") === "true";
    if (key !== "Enter" || isComposing || open || !target.matches?.("input")) return;
    const button = target.closest(".st-key-lab-form")?.querySelector('button[kind="primary"]');
    setTimeout(() => button?.click(), 30);
  };
  addEventListener("keydown", (window.labEnter ??= press), true); // the same function is added once
}
