// Paint the graph a slice at a time, so that the page answers at once however large the graph is.
// Large nodes come first, then small ones, then edges from short to long.

import { groupedBy } from "./data.js";
import { PlainStrokes, WebGlStrokes } from "./strokes.js";

const OCTAVES = 24; // edges are grouped by length, from 2^-23 of the drawing up
const FRAME_MILLISECONDS = 50;

export class Painter {
  budget = 20000; // items in a slice
  waiting = [];
  isRunning = false;

  constructor(canvas, graph, camera) {
    Object.assign(this, { canvas, graph, camera });
    const gl = canvas.getContext("webgl2", { preserveDrawingBuffer: true, antialias: graph.edges < 50000 });
    this.strokes = gl ? new WebGlStrokes(gl) : new PlainStrokes(canvas.getContext("2d"));
    this.groupEdges();
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    canvas.addEventListener("webglcontextrestored", () => {
      this.strokes = new WebGlStrokes(gl);
      this.reload();
    });
  }

  groupEdges() {
    const { nodes, sources, targets, positions, order } = this.graph;
    const octave = (edge) => {
      const [u, v] = [2 * sources[edge], 2 * targets[edge]];
      const squared = (positions[u] - positions[v]) ** 2 + (positions[u + 1] - positions[v + 1]) ** 2;
      return Math.min(Math.max(OCTAVES - 1 + Math.log2(squared) / 2, 0), OCTAVES - 1);
    };
    const grouped = groupedBy(sources.length, OCTAVES, octave);
    this.indices = new Uint32Array(nodes + 2 * sources.length);
    this.indices.set(order);
    grouped.order.forEach((edge, at) => {
      this.indices[nodes + 2 * at] = sources[edge];
      this.indices[nodes + 2 * at + 1] = targets[edge];
    });
    this.groups = Array.from({ length: OCTAVES }, (_, at) => {
      const first = grouped.ends[at - 1] ?? 0;
      return { first: nodes + 2 * first, edges: grouped.ends[at] - first, length: 2 ** (at + 1.5 - OCTAVES) };
    });
  }

  // After the positions or the colours have changed.
  reload() {
    this.strokes.load(this.graph, this.indices);
    this.repaint();
  }

  repaint() {
    const { camera, groups } = this;
    // Each group of edges may cover only so much of the page.
    const opacity = ({ edges, length }) => {
      const crowding = (edges * length) / Math.sqrt(camera.scale * camera.fitScale);
      return Math.min(Math.max(0.035 / crowding, 0.02), 0.45);
    };
    this.waiting = [
      { first: 0, left: this.graph.nodes, radius: camera.radius, opacity: 1 },
      ...groups.map((group) => ({ first: group.first, left: 2 * group.edges, radius: 0, opacity: opacity(group) })),
    ];
    this.isStale = true;
    if (!this.isRunning) requestAnimationFrame((now) => this.paintSlice(now));
    this.isRunning = true;
  }

  paintSlice(now) {
    if (this.lastSlice) {
      const factor = Math.min(Math.max(FRAME_MILLISECONDS / (now - this.lastSlice), 0.3), 1.3);
      this.budget = Math.min(Math.max(this.budget * factor, 2000), 2e7);
    }
    this.paint(2 * Math.round(this.budget / 2));
    this.isRunning = this.waiting.length > 0;
    this.lastSlice = this.isRunning ? now : 0;
    if (this.isRunning) requestAnimationFrame((later) => this.paintSlice(later));
  }

  paint(most) {
    if (this.isStale) this.strokes.clear(this.camera);
    this.isStale = false;
    while (this.waiting.length && most > 1) {
      const part = this.waiting[0];
      const count = Math.min(part.left, most - (most % 2 || 0));
      if (count) this.strokes.draw(part.first, count, part.radius, part.opacity);
      [part.first, part.left, most] = [part.first + count, part.left - count, most - count];
      if (!part.left) this.waiting.shift();
    }
  }
}
