// The page's text. All that comes from the graph goes in as text nodes, never as markup.

const MOST_LISTED = 100;

export const byId = (id) => document.getElementById(id);
export const counted = (count, thing) => `${count.toLocaleString("en")} ${thing}${count === 1 ? "" : "s"}`;

export function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

export function showCounts({ nodes, edges, targets }) {
  const sample = targets.length < edges ? `; showing a sample of ${counted(targets.length, "edge")}` : "";
  byId("counts").textContent = `${counted(nodes, "node")}, ${counted(edges, "edge")}${sample}`;
}

export function showLegend({ entries, palette, is_ramp: isRamp }) {
  const lines = (isRamp ? entries.toReversed() : entries).map(([words, code]) => {
    const swatch = element("i");
    swatch.style.background = `rgb(${palette[code]})`;
    return element("div", swatch, words);
  });
  byId("legend").replaceChildren(...lines);
}

export function describe(graph, node) {
  const facts = [["degree", graph.degrees[node]], ...Object.entries(JSON.parse(graph.rows[node] ?? "{}"))];
  if (graph.labels[node] !== graph.ids[node]) facts.unshift(["id", graph.ids[node]]);
  const spelled = (value) => (typeof value === "string" ? value : JSON.stringify(value)).slice(0, 300);
  const rows = facts.slice(0, 40).flatMap(([name, value]) => [element("dt", name), element("dd", spelled(value))]);
  return [element("h2", graph.labels[node]), element("dl", ...rows)];
}

export function nodeButtons(graph, nodes, choose) {
  return nodes.slice(0, MOST_LISTED).map((node) => {
    const button = element("button", graph.labels[node]);
    button.onclick = () => choose(node);
    return button;
  });
}

export function showSelection(graph, node, neighbours, choose) {
  byId("selection").hidden = node === null;
  if (node === null) return;
  const list = element("div", ...nodeButtons(graph, neighbours, choose));
  list.className = "nodes";
  const isPart = neighbours.length < graph.degrees[node];
  const heading = counted(graph.degrees[node], "neighbour") + (isPart ? `, ${neighbours.length} in the sample` : "");
  byId("selection").replaceChildren(...describe(graph, node), element("h2", heading), list);
}

export function showTooltip(graph, node, x, y) {
  const tooltip = byId("tooltip");
  tooltip.hidden = node === null;
  byId("overlay").style.cursor = node === null ? "" : "pointer";
  if (node === null) return;
  tooltip.replaceChildren(...describe(graph, node));
  tooltip.style.left = `${Math.max(0, Math.min(x + 14, innerWidth - tooltip.offsetWidth - 4))}px`;
  tooltip.style.top = `${Math.max(0, Math.min(y + 14, innerHeight - tooltip.offsetHeight - 4))}px`;
}
