// What a reader on a phone cannot read: text that is cut or covered, and what scrolls sideways.
() => {
  const main = document.querySelector('[data-testid="stMain"]');
  const [faults, scrolled] = [[], main.scrollTop];
  const name = (element) => element.textContent.trim().slice(0, 40);
  for (const one of [main, ...main.querySelectorAll("*")]) {
    const clipped = getComputedStyle(one).overflowX !== "visible" && one.clientWidth > 1;
    if (clipped && one.scrollWidth > one.clientWidth + 1) faults.push(`sideways or cut: ${name(one)}`);
  }
  const shadows = [...main.querySelectorAll("*")].map((one) => one.shadowRoot).filter(Boolean);
  for (const root of [main, ...shadows]) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const [node, parent] = [walker.currentNode, walker.currentNode.parentElement];
      const unseen = "style, title, option, [aria-hidden=true], [aria-live], [data-testid=stIconMaterial]";
      if (!node.data.trim() || parent.closest(unseen)) continue;
      if (!parent.checkVisibility({ visibilityProperty: true, opacityProperty: true })) continue;
      const range = document.createRange();
      range.selectNode(node);
      for (const end of [0, -1]) {
        const line = () => [...range.getClientRects()].at(end);
        if (!line() || parent.clientWidth === 1) continue;
        if (parent.closest(".code")) parent.scrollIntoView({ block: "center" }); // it scrolls down
        main.scrollTop += line().top - main.clientHeight / 2;
        const { left, right, top, bottom } = line();
        if (left < -1 || right > innerWidth + 1) faults.push(`cut: ${name(parent)}`);
        const hit = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
        const own = root.host ?? parent.closest('[data-testid="stElementContainer"], details') ?? parent;
        if (!own.contains(hit)) faults.push(`covered: ${name(parent)}`);
      }
    }
  }
  main.scrollTop = scrolled;
  return [...new Set(faults)];
}
