"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const searchBox = document.getElementById("search");

function addButton(parent, text, action, className = "small") {
  const button = Object.assign(document.createElement("button"), { textContent: text, className, onclick: action });
  return parent.appendChild(button);
}

function addBox(className) {
  return Object.assign(document.createElement("div"), { className });
}

// Only the rows on show are in the document, which keeps a table of every gene quick.
// Returns a function that filters the rows by the search text.
function setUpTable(box) {
  const pageSize = 10;
  const body = box.querySelector("tbody");
  const rows = all("tr", body).map((row) => ({ row, cells: [...row.cells].map((cell) => cell.textContent.trim()) }));
  const footer = box.appendChild(addBox("hint"));
  let limit = pageSize;
  let query = "";

  function show() {
    const holds = (test) => rows.filter(({ cells }) => cells.some((cell) => test(cell.toLowerCase())));
    const exact = query ? holds((cell) => cell === query) : rows;
    const matches = query ? [...new Set([...exact, ...holds((cell) => cell.includes(query))])] : rows;
    body.replaceChildren(...matches.slice(0, limit).map(({ row }) => row));
    const matching = query ? ` that match "${searchBox.value.trim()}"` : "";
    footer.textContent = query || rows.length > pageSize ? `${body.rows.length} of ${matches.length} rows${matching}` : "";
    if (matches.length > limit) addButton(footer, "Show more", () => { limit *= 5; show(); });
  }

  const byText = new Intl.Collator("en", { numeric: true }).compare;
  all("th", box).forEach((header, column, headers) => {
    header.onclick = () => {
      const sign = header.ariaSort === "ascending" ? -1 : 1;
      headers.forEach((other) => other.removeAttribute("aria-sort"));
      header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const compare = header.classList.contains("n") ? (a, b) => a - b : byText;
      const isMissing = (text) => text === "NA" || text === "";
      rows.sort(({ cells: { [column]: a } }, { cells: { [column]: b } }) => isMissing(a) - isMissing(b) || sign * compare(a, b));
      show();
    };
  });
  show();
  return (text) => {
    if (!box.classList.contains("searched")) return;
    [query, limit] = [text, pageSize];
    show();
  };
}

// Returns a function that marks the tabs with search hits and turns to one.
function setUpTabs(box) {
  const panels = all(".panel", box);
  const bar = addBox("tab-bar");
  box.prepend(bar);
  const open = (chosen) => panels.forEach((panel, index) => {
    panel.hidden = panel !== chosen;
    bar.children[index].setAttribute("aria-pressed", panel === chosen);
  });
  for (const panel of panels) {
    addButton(bar, panel.dataset.tab, () => open(panel), "");
    all(`a[href="#${panel.id}"]`).forEach((link) => link.addEventListener("click", () => open(panel)));
  }
  open(panels.find((panel) => `#${panel.id}` === location.hash) ?? panels[0]);
  return () => {
    const withHits = panels.filter((panel) => panel.querySelector(".hit"));
    panels.forEach((panel, index) => bar.children[index].classList.toggle("hit", withHits.includes(panel)));
    if (withHits.length && withHits.every((panel) => panel.hidden)) open(withHits[0]);
  };
}

function setUpZoom(network) {
  const svg = network.ownerSVGElement;
  const { width, height } = svg.viewBox.baseVal;
  const middle = { x: width / 2, y: height / 2 };
  let view = new DOMMatrix();
  const setView = (matrix) => network.setAttribute("transform", (view = matrix));
  const zoom = (factor, { x, y }) => setView(new DOMMatrix().scale(factor, factor, 1, x, y).multiply(view));
  const pointer = (event) => new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());

  svg.parentNode.classList.add("zoomable");
  const controls = svg.parentNode.insertBefore(addBox("zoom"), svg);
  addButton(controls, "+", () => zoom(1.5, middle));
  addButton(controls, "\u2212", () => zoom(1 / 1.5, middle));
  addButton(controls, "Reset", () => setView(new DOMMatrix()));
  svg.ondblclick = (event) => zoom(2, pointer(event));
  // The plain wheel is left to scroll the page; a pinch arrives as Ctrl and wheel.
  svg.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoom(event.deltaY < 0 ? 1.15 : 1 / 1.15, pointer(event));
  }, { passive: false });
  svg.onpointermove = (event) => {
    if (event.buttons !== 1) return;
    const scale = svg.getScreenCTM().a;
    setView(new DOMMatrix().translate(event.movementX / scale, event.movementY / scale).multiply(view));
  };
}

function setUpHover(network) {
  const nodes = all(".node", network);
  network.onpointerover = network.onpointerout = (event) => {
    all(".near", network).forEach((part) => part.classList.remove("near"));
    const index = event.type === "pointerover" ? nodes.indexOf(event.target.closest(".node")) : -1;
    network.classList.toggle("focused", index >= 0);
    nodes[index]?.classList.add("near");
    for (const edge of all(`[data-ends~="${index}"]`, network)) {
      [edge, ...edge.dataset.ends.split(" ").map((end) => nodes[end])].forEach((part) => part.classList.add("near"));
    }
  };
}

// A whole name marks that gene alone; otherwise every name that starts with the text is marked.
function markGenes(query) {
  const nodes = all(".node");
  const nameOf = (node) => node.dataset.name.toLowerCase();
  const isWhole = nodes.some((node) => nameOf(node) === query);
  const isHit = (name) => (isWhole ? name === query : query !== "" && name.startsWith(query));
  const hits = nodes.filter((node) => node.classList.toggle("hit", isHit(nameOf(node))));
  const count = new Set(hits.map((node) => node.ownerSVGElement)).size;
  document.getElementById("hits").textContent = query && `in ${count || "no"} network${count === 1 || !count ? "" : "s"}`;
}

for (const figure of all("figure")) {
  const source = new XMLSerializer().serializeToString(figure.querySelector("svg"));
  addButton(figure.querySelector("figcaption"), "Save SVG", () => {
    const href = URL.createObjectURL(new Blob([source], { type: "image/svg+xml" }));
    Object.assign(document.createElement("a"), { href, download: `${figure.dataset.name}.svg` }).click();
  });
}
all(".network").forEach(setUpZoom);
all(".network").forEach(setUpHover);
// Tabs come before tables, which take their later rows, and the links in them, out of the document.
const searchers = [markGenes, ...all(".tabs").map(setUpTabs), ...all(".table").map(setUpTable)];
searchBox.hidden = !document.querySelector(".node, .searched");
searchBox.oninput = () => searchers.forEach((search) => search(searchBox.value.trim().toLowerCase()));
