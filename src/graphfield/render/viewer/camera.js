// Which part of the drawing is in view. The drawing spans 1, around the origin, with y up.

export class Camera {
  x = 0;
  y = 0;
  scale = 1; // pixels for the whole drawing
  fitScale = 1;

  constructor(graph) {
    this.graph = graph;
  }

  // Show it all, in the room that the panel leaves.
  fit(panel) {
    const isBeside = panel.width < innerWidth / 2;
    const left = isBeside ? panel.right : 0;
    const [width, height] = [innerWidth - left, isBeside ? innerHeight : panel.top];
    const reach = [0.05, 0.05];
    for (const frame of this.graph.frames) {
      frame.forEach((value, at) => (reach[at & 1] = Math.max(reach[at & 1], Math.abs(value))));
    }
    this.scale = this.fitScale = 0.45 * Math.min(width / reach[0], height / reach[1], 4 * height);
    this.x = -left / 2 / this.scale;
    this.y = (height - innerHeight) / 2 / this.scale;
  }

  screenX = (node) => innerWidth / 2 + (this.graph.positions[2 * node] - this.x) * this.scale;
  screenY = (node) => innerHeight / 2 - (this.graph.positions[2 * node + 1] - this.y) * this.scale;

  // Nodes grow more slowly than the gaps between them, so that zooming in parts them.
  get radius() {
    const grown = this.graph.radius * this.fitScale * (this.scale / this.fitScale) ** 0.55;
    return Math.min(grown, 11);
  }

  pan(right, down) {
    this.x -= right / this.scale;
    this.y += down / this.scale;
  }

  zoom(factor, x = innerWidth / 2, y = innerHeight / 2) {
    this.pan(innerWidth / 2 - x, innerHeight / 2 - y);
    this.scale = Math.min(Math.max(this.scale * factor, this.fitScale / 8), this.fitScale * 5000);
    this.pan(x - innerWidth / 2, y - innerHeight / 2);
  }

  focus(node) {
    [this.x, this.y] = this.graph.positions.subarray(2 * node);
    this.scale = Math.max(this.scale, this.fitScale * Math.sqrt(this.graph.nodes / 300));
  }

  // The node under a point, or very near it; or null.
  nodeAt(x, y) {
    const { positions, sizes } = this.graph;
    const { scale, radius } = this;
    const [hereX, hereY] = [this.x + (x - innerWidth / 2) / scale, this.y - (y - innerHeight / 2) / scale];
    let [nearest, least] = [null, Infinity];
    for (let node = 0; node < sizes.length; node++) {
      const squared = (positions[2 * node] - hereX) ** 2 + (positions[2 * node + 1] - hereY) ** 2;
      if (squared < least && Math.sqrt(squared) * scale < sizes[node] * radius + 5) {
        [nearest, least] = [node, squared];
      }
    }
    return nearest;
  }
}
