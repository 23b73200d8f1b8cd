// Load the graph, and wire the controls to it.

import { Camera } from "./camera.js";
import { loadGraph, neighboursOf, positionsAt, search, unpackArray } from "./data.js";
import { listen } from "./gestures.js";
import { paintOverlay } from "./overlay.js";
import { Painter } from "./painter.js";
import { byId, counted, element, nodeButtons, showCounts, showLegend, showSelection, showTooltip } from "./panel.js";

const graph = await loadGraph(JSON.parse(byId("data").textContent));
const camera = new Camera(graph);
const canvases = [byId("graph"), byId("overlay")];
const painter = new Painter(canvases[0], graph, camera);
const view = { selected: null, neighbours: [], showsLabels: graph.hasNames || graph.nodes <= 100, showsMarked: true };

function change(changes) {
  paintOverlay(canvases[1], graph, camera, Object.assign(view, changes));
}

function moved() {
  showTooltip(graph, null);
  painter.repaint();
  change({});
}

function select(node) {
  const neighbours = node === null ? [] : neighboursOf(graph, node);
  neighbours.sort((a, b) => graph.degrees[b] - graph.degrees[a]);
  showSelection(graph, node, neighbours, goTo);
  change({ selected: node, neighbours });
}

function goTo(node) {
  camera.focus(node);
  canvases[1].focus();
  select(node);
  moved();
}

function resize() {
  for (const canvas of canvases) {
    [canvas.width, canvas.height] = [innerWidth * devicePixelRatio, innerHeight * devicePixelRatio];
  }
  if (camera.scale > 0) moved();
  else fit(); // the page was loaded while hidden
}

function fit() {
  camera.fit(byId("panel").getBoundingClientRect());
  moved();
}

async function colourBy(colouring) {
  const codes = await unpackArray(colouring.codes, Uint16Array);
  graph.colours = new Uint8Array(3 * graph.nodes).map((_, at) => colouring.palette[codes[(at / 3) | 0]][at % 3]);
  showLegend(colouring);
  painter.reload();
  change({});
}

function blendTo(blend) {
  byId("blend").value = blend;
  byId("blend-value").value = blend.toFixed(2);
  graph.positions = positionsAt(graph, blend);
  painter.reload();
  change({});
}

function savePng() {
  painter.paint(Infinity);
  const page = Object.assign(element("canvas"), { width: canvases[0].width, height: canvases[0].height });
  const context = page.getContext("2d");
  context.fillStyle = graph.theme.background;
  context.fillRect(0, 0, page.width, page.height);
  for (const canvas of canvases) context.drawImage(canvas, 0, 0);
  page.toBlob((blob) => Object.assign(element("a"), { href: URL.createObjectURL(blob), download: "graph.png" }).click());
}

function showMatches() {
  const query = byId("search").value.trim();
  const buttons = nodeButtons(graph, query ? search(graph, query, 8) : [], goTo);
  byId("results").replaceChildren(...(query && !buttons.length ? ["No node matches."] : buttons));
}

document.title = byId("title").textContent = graph.title;
for (const [name, colour] of Object.entries(graph.theme)) document.documentElement.style.setProperty(`--${name}`, colour);
byId("colour").append(...graph.colourings.map(({ title }) => element("option", title || "as given")));
byId("colour").onchange = ({ target }) => colourBy(graph.colourings[target.selectedIndex]);
byId("labels").checked = view.showsLabels;
byId("labels").onchange = ({ target }) => change({ showsLabels: target.checked });
byId("highlight-row").hidden = !graph.marked.length;
byId("highlight-count").textContent = `Highlight ${counted(graph.marked.length, graph.markedAreNew ? "new node" : "node")}`;
byId("highlight").onchange = ({ target }) => change({ showsMarked: target.checked });
byId("blend-row").hidden = graph.blend === null;
byId("blend").oninput = ({ target }) => blendTo(target.valueAsNumber);
byId("search").oninput = showMatches;
byId("search").onkeydown = ({ key }) => key === "Enter" && byId("results").querySelector("button")?.click();
byId("fit").onclick = fit;
byId("save").onclick = savePng;
window.onresize = resize;

await colourBy(graph.colourings[0]);
if (graph.blend !== null) blendTo(graph.blend);
listen(canvases[1], camera, { moved, clicked: select, hovered: (...where) => showTooltip(graph, ...where) });
showCounts(graph);
resize();
fit();

// For scripts that drive the page.
window.graphfield = {
  screenOf: (id) => [camera.screenX, camera.screenY].map((along) => along(graph.ids.indexOf(String(id)))),
  isPainted: () => !painter.isRunning,
  usesWebGl: "gl" in painter.strokes,
};
