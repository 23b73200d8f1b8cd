// What lies over the graph: the selected node with its neighbours, rings, and labels.

import { colourOf } from "./strokes.js";

const MOST_LABELS = 70;
const MOST_TRIES = 600;
const MOST_DRAWN = 20000;

export function paintOverlay(canvas, graph, camera, { selected, neighbours, showsLabels, showsMarked }) {
  const context = canvas.getContext("2d");
  const { screenX, screenY, radius } = camera;
  const radiusOf = (node) => Math.max(graph.sizes[node] * radius, 2.5);
  const circle = (node, more) => {
    context.beginPath();
    context.arc(screenX(node), screenY(node), radiusOf(node) + more, 0, 2 * Math.PI);
  };
  context.reset();
  context.scale(devicePixelRatio, devicePixelRatio);
  context.strokeStyle = graph.theme.text;

  const near = selected === null ? [] : [selected, ...neighbours.slice(0, MOST_DRAWN)];
  if (near.length) {
    context.fillStyle = `${graph.theme.background}bb`;
    context.fillRect(0, 0, innerWidth, innerHeight);
    context.globalAlpha = 0.45;
    for (const node of near) {
      context.moveTo(screenX(selected), screenY(selected));
      context.lineTo(screenX(node), screenY(node));
    }
    context.stroke();
    context.globalAlpha = 1;
  }
  for (const node of near.toReversed()) {
    context.fillStyle = colourOf(graph, node);
    circle(node, 0);
    context.fill();
  }
  context.lineWidth = 1.5;
  for (const node of [...near.slice(0, 1), ...(showsMarked ? graph.marked.slice(0, MOST_DRAWN) : [])]) {
    circle(node, 2);
    context.stroke();
  }
  paintLabels(context, graph, camera, near.length ? near : showsLabels ? graph.order : [], radiusOf);
}

// Earlier nodes keep their labels; one that would cover another is left out.
function paintLabels(context, graph, { screenX, screenY }, nodes, radiusOf) {
  Object.assign(context, { font: "12px system-ui, sans-serif", textBaseline: "middle", lineJoin: "round" });
  Object.assign(context, { lineWidth: 3, strokeStyle: graph.theme.background, fillStyle: graph.theme.text });
  const [width, height, taken] = [innerWidth, innerHeight, []];
  for (let at = 0, tries = 0; at < nodes.length && tries < MOST_TRIES && taken.length < MOST_LABELS; at++) {
    const [centre, y] = [screenX(nodes[at]), screenY(nodes[at])];
    if (centre < 0 || y < 0 || centre > width || y > height) continue;
    tries++;
    const words = graph.labels[nodes[at]].slice(0, 40);
    const left = centre + radiusOf(nodes[at]) + 4;
    const right = left + context.measureText(words).width + 6;
    if (taken.some((other) => left < other.right && other.left < right && Math.abs(y - other.y) < 15)) continue;
    taken.push({ left, right, y });
    context.strokeText(words, left, y);
    context.fillText(words, left, y);
  }
}
