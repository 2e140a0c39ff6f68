// Lays a Plotly chart over each still chart of a figure: see explorer/draw/plotly.py.
// The still one shows until Plotly has drawn, and a chart is redrawn in place, so none is ever blank.

const AXES = ["xaxis", "yaxis"];

function loadPlotly(src) {
  return (window.plotlyLoaded ??= new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  }).catch(() => (window.plotlyLoaded = null))); // the still charts stay, and the next page tries again
}

class Plots {
  constructor(sheet) {
    this.sheet = sheet;
    this.charts = [];
    this.hidden = new Set(); // the names of series
    sheet.addEventListener("click", (event) => this.toggle(event));
    sheet.addEventListener("keydown", (event) => ["Enter", " "].includes(event.key) && this.toggle(event));
    new ResizeObserver(() => this.place()).observe(sheet);
  }

  toggle(event) {
    const name = event.target.closest("[data-series]")?.dataset.series;
    if (name === undefined) return;
    event.preventDefault();
    if (!this.hidden.delete(name)) this.hidden.add(name);
    this.show(this.data);
  }

  async show(data) {
    this.data = data;
    const wanted = (this.wanted = data.plots);
    if (wanted.length && !window.Plotly) await loadPlotly(data.plotly);
    if (wanted !== this.wanted || !window.Plotly) return;
    for (const chart of this.charts.splice(wanted.length)) {
      Plotly.purge(chart);
      chart.remove();
    }
    if (wanted.length) this.adoptStyles();
    wanted.forEach((plot, n) => this.draw((this.charts[n] ??= this.add()), plot, data.words));
    for (const entry of this.sheet.querySelectorAll("[data-series]")) {
      entry.ariaPressed = !this.hidden.has(entry.dataset.series);
    }
    this.place();
    this.sheet.classList.toggle("plotted", wanted.length > 0);
  }

  add() {
    return this.sheet.appendChild(Object.assign(document.createElement("div"), { className: "plot" }));
  }

  // Plotly's own reset would return to the first ranges that the chart had, not to its latest.
  reset(chart) {
    chart.zoom = chart.state = null;
    this.show(this.data);
  }

  follow(chart) {
    chart.on("plotly_doubleclick", () => setTimeout(() => this.reset(chart)));
    // A finger cannot hover, so a tap shows the label.
    chart.on("plotly_click", ({ points }) => {
      setTimeout(() => Plotly.Fx.hover(chart, points.map(({ curveNumber, pointNumber }) => ({ curveNumber, pointNumber }))));
    });
    // The mouse events that follow a tap would be a second click, at times on another point.
    chart.addEventListener("touchend", (event) => {
      if (event.cancelable && event.target.closest(".draglayer")) event.preventDefault();
    }, true);
    chart.on("plotly_relayout", (change) => {
      if (!Object.keys(change).some((key) => key.includes(".range"))) return;
      chart.zoom = { of: chart.of, ranges: AXES.map((axis) => [...chart.layout[axis].range]) };
    });
  }

  // Plotly writes its styles into the document, where a component cannot see them.
  adoptStyles() {
    if (this.styles) return;
    const rules = [...document.getElementById("plotly.js-style-global").sheet.cssRules];
    this.styles = document.createElement("style");
    this.styles.textContent = rules.map((rule) => rule.cssText).join("");
    this.sheet.getRootNode().prepend(this.styles);
  }

  draw(chart, plot, words) {
    const state = [plot, ...this.hidden, words["plot.zoom"]].join();
    if (chart.state === state) return;
    chart.state = state;
    const { at, of, data, layout } = JSON.parse(plot);
    for (const trace of data) trace.visible = !this.hidden.has(trace.meta);
    [, , layout.width, layout.height] = chart.at = at;
    // On a touch screen, a drag scrolls the page until a button says otherwise.
    layout.dragmode = matchMedia("(pointer: coarse)").matches ? false : "zoom";
    chart.of = of;
    if (chart.zoom?.of === chart.of) AXES.forEach((axis, n) => (layout[axis].range = [...chart.zoom.ranges[n]]));
    const dictionary = { Zoom: words["plot.zoom"], Pan: words["plot.pan"] };
    const reset = { name: words["plot.reset"], icon: Plotly.Icons.home, click: () => this.reset(chart) };
    const first = !chart.on;
    Plotly.react(chart, data, layout, {
      modeBarButtons: [["zoom2d", "pan2d", reset]],
      displayModeBar: true,
      displaylogo: false,
      showTips: false,
      doubleClick: false,
      locale: "ours",
      locales: { ours: { dictionary } },
    });
    if (first) this.follow(chart);
  }

  // The server's image has still charts. These take their place, zoomed and with series hidden.
  async asShown(image) {
    const parse = (markup) => new DOMParser().parseFromString(markup, "image/svg+xml").documentElement;
    const root = parse(image);
    const stills = root.querySelectorAll('[data-name="still"]');
    for (const [n, chart] of this.charts.entries()) {
      const [x, y, width, height] = JSON.parse(stills[n].dataset.at);
      const drawn = parse(await Plotly.toImage(chart, { format: "svg", width, height, imageDataOnly: true }));
      stills[n].setAttribute("transform", `translate(${x} ${y})`);
      stills[n].replaceChildren(...drawn.children);
    }
    for (const entry of root.querySelectorAll("[data-series]")) {
      if (this.hidden.has(entry.dataset.series)) entry.setAttribute("style", "opacity:.55;text-decoration:line-through");
    }
    return new XMLSerializer().serializeToString(root);
  }

  // A wide screen enlarges the picture, and its charts with it.
  place() {
    const svg = this.sheet.querySelector(".picture > svg");
    if (!svg) return;
    const { width, top } = svg.getBoundingClientRect();
    const scale = width / svg.viewBox.baseVal.width;
    const down = top - this.sheet.getBoundingClientRect().top;
    for (const { at, style } of this.charts) {
      style.left = `${at[0] * scale}px`;
      style.top = `${at[1] * scale + down}px`;
      style.transform = `scale(${scale})`;
    }
  }
}
