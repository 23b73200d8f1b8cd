// Two ways to put nodes and edges on a canvas. Whatever is drawn later goes underneath.

const VERTEX = `#version 300 es
layout(location = 0) in vec2 position;
layout(location = 1) in vec3 colour;
layout(location = 2) in float size;
uniform vec2 centre, stretch;
uniform float radius, opacity;
out vec4 tint;
out float side;
void main() {
  gl_Position = vec4((position - centre) * stretch, 0, 1);
  float diameter = 2.0 * size * radius;
  gl_PointSize = side = radius > 0.0 ? max(diameter, 1.0) + float(diameter > 2.0) : 1.0;
  tint = vec4(colour, 1) * opacity * (radius > 0.0 ? clamp(diameter, 0.4, 1.0) : 1.0);
}`;
const FRAGMENT = `#version 300 es
precision mediump float;
in vec4 tint;
in float side;
out vec4 painted;
void main() {
  painted = tint * (side > 2.0 ? clamp(side * (0.5 - length(gl_PointCoord - 0.5)), 0.0, 1.0) : 1.0);
}`;

export class WebGlStrokes {
  constructor(gl) {
    this.gl = gl;
    this.program = gl.createProgram();
    for (const [kind, source] of [[gl.VERTEX_SHADER, VERTEX], [gl.FRAGMENT_SHADER, FRAGMENT]]) {
      const shader = gl.createShader(kind);
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
    }
    gl.linkProgram(this.program);
    gl.useProgram(this.program);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE_MINUS_DST_ALPHA, gl.ONE);
    this.buffers = [0, 1, 2].map(() => gl.createBuffer());
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
  }

  load({ positions, colours, sizes }, indices) {
    const { gl } = this;
    const kinds = [[2, gl.FLOAT, false], [3, gl.UNSIGNED_BYTE, true], [1, gl.FLOAT, false]];
    [positions, colours, sizes].forEach((values, at) => {
      gl.bindBuffer(gl.ARRAY_BUFFER, this.buffers[at]);
      gl.bufferData(gl.ARRAY_BUFFER, values, gl.STATIC_DRAW);
      gl.enableVertexAttribArray(at);
      gl.vertexAttribPointer(at, ...kinds[at], 0, 0);
    });
    if (indices !== this.indices) gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
    this.indices = indices;
  }

  uniform = (name) => this.gl.getUniformLocation(this.program, name);

  clear({ x, y, scale }) {
    const { gl } = this;
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.uniform2f(this.uniform("centre"), x, y);
    gl.uniform2f(this.uniform("stretch"), (2 * scale) / innerWidth, (2 * scale) / innerHeight);
  }

  // Nodes if there is a radius, and else edges.
  draw(first, count, radius, opacity) {
    const { gl } = this;
    gl.uniform1f(this.uniform("radius"), radius * devicePixelRatio);
    gl.uniform1f(this.uniform("opacity"), opacity);
    gl.drawElements(radius ? gl.POINTS : gl.LINES, count, gl.UNSIGNED_INT, 4 * first);
  }
}

// For browsers that have WebGL turned off, as many do on a remote desktop.
export class PlainStrokes {
  constructor(context) {
    this.context = context;
  }

  load(graph, indices) {
    Object.assign(this, { graph, indices });
  }

  clear(camera) {
    this.camera = camera;
    this.context.reset();
    this.context.scale(devicePixelRatio, devicePixelRatio);
    this.context.globalCompositeOperation = "destination-over";
  }

  draw(first, count, radius, opacity) {
    const { context, indices, graph, camera: { screenX, screenY } } = this;
    context.globalAlpha = opacity;
    for (let at = first; at < first + count; at += radius ? 1 : 2) {
      const node = indices[at];
      context.fillStyle = context.strokeStyle = colourOf(graph, node);
      context.beginPath();
      context.arc(screenX(node), screenY(node), radius && Math.max(radius * graph.sizes[node], 0.5), 0, 7);
      if (radius) context.fill();
      else context.lineTo(screenX(indices[at + 1]), screenY(indices[at + 1])), context.stroke();
    }
  }
}

export const colourOf = ({ colours }, node) => `rgb(${colours.subarray(3 * node, 3 * node + 3)})`;
