// The layout "snap-tfdp" for Cytoscape.js. Its positions come from `graphfield serve`.

(function () {
  "use strict";

  const DEFAULTS = {
    url: "http://127.0.0.1:8000",
    edgeLength: 80,
    weight: (edge) => edge.data("weight"),
    randomize: true,
    gpu: false,
    fit: true,
    padding: 30,
  };
  // The server's name for each option, which is accepted too.
  const SERVER_NAMES = {
    iterations: "epochs",
    k_samples: "samples",
    k_spring: "attraction",
    k_repulse: "repulsion",
    alpha: "softness",
    effort: "effort",
    seed: "seed",
  };

  // Nodes go by their place in the list, so any id is safe, and no data leave the page.
  function graphOf(nodes, options) {
    const places = new Map(nodes.map((node, place) => [node.id(), place]));
    const start = (node) => {
      const { x, y } = node.position();
      return node.locked() || !options.randomize ? { x: x / options.edgeLength, y: y / options.edgeLength } : {};
    };
    const links = options.eles.edges().map((edge) => {
      const weight = options.weight ? options.weight(edge) : undefined;
      if (weight < 0) throw new Error(`the edge ${edge.id()} has a negative weight; pass weight: null`);
      return { source: places.get(edge.source().id()), target: places.get(edge.target().id()), weight };
    });
    // Ties to their parent keep a compound node's children together.
    nodes.forEach((node, source) => links.push({ source, target: places.get(node.data("parent")), weight: 3 }));
    return {
      nodes: nodes.map((node, id) => ({ id, ...start(node) })),
      links: links.filter(({ source, target }) => source !== undefined && target !== undefined),
    };
  }

  function queryOf(nodes, options) {
    const query = new URLSearchParams({ device: options.gpu ? "cuda" : "cpu" });
    for (const [name, serverName] of Object.entries(SERVER_NAMES)) {
      const value = options[name] ?? options[serverName];
      if (value != null) query.set(serverName, value);
    }
    if (!options.randomize || nodes.some((node) => node.locked())) query.set("init", "true");
    nodes.forEach((node, place) => node.locked() && query.append("fixed", place));
    return query;
  }

  async function fetchPositions(nodes, options, signal) {
    if (!nodes.length) return {};
    const address = `${options.url.replace(/\/$/, "")}/layout?${queryOf(nodes, options)}`;
    const request = { method: "POST", body: JSON.stringify(graphOf(nodes, options)), signal };
    const response = await fetch(address, request).catch((cause) => {
      const remedy = `start it with: graphfield serve --allow-origin ${globalThis.location?.origin ?? "ORIGIN"}`;
      throw new Error(`no answer from ${options.url}; ${remedy}`, { cause });
    });
    const answer = await response.json();
    if (!response.ok) throw new Error(answer.detail);
    return answer;
  }

  // From the server's units to pixels: into the bounding box, or where a part of a graph was.
  function placer(points, nodes, options) {
    const { boundingBox: box, edgeLength, eles, cy } = options;
    const isAnchored = !options.randomize || nodes.some((node) => node.locked());
    const isWhole = nodes.length === cy.nodes().length;
    if (!box && (isAnchored || isWhole)) return ([x, y]) => ({ x: x * edgeLength, y: y * edgeLength });
    const [xs, ys] = [0, 1].map((axis) => {
      const [low, high] = [Math.min, Math.max].map((end) => points.map((p) => p[axis]).reduce((a, b) => end(a, b), points[0]?.[axis]));
      return { centre: (low + high) / 2, span: high - low || 1 };
    });
    const { x1, y1, x2, y2, w = x2 - x1, h = y2 - y1 } = box ?? eles.boundingBox();
    const scale = box ? Math.min(w / xs.span, h / ys.span) : edgeLength;
    return ([x, y]) => ({ x: x1 + w / 2 + scale * (x - xs.centre), y: y1 + h / 2 + scale * (y - ys.centre) });
  }

  function Layout(options) {
    const given = Object.entries(options).filter(([, value]) => value !== undefined);
    this.options = { ...DEFAULTS, ...Object.fromEntries(given) };
  }

  Layout.prototype.run = function () {
    const { options } = this;
    const nodes = options.eles.nodes();
    this.request?.abort();
    const request = (this.request = new AbortController());
    const isOver = () => options.cy.destroyed() || request !== this.request;
    this.emit({ type: "layoutstart", layout: this });

    const finish = (answer) => {
      if (isOver()) return;
      const points = new Map(nodes.map((node, place) => [node.id(), answer[place]]));
      const inPixels = placer([...points.values()], nodes, options);
      // layoutPositions animates, fits and emits the events, but the start has been announced.
      const started = Object.create(this);
      started.emit = (event) => ((event.type ?? event) === "layoutstart" ? this : this.emit(event));
      nodes.layoutPositions(started, options, (node) => inPixels(points.get(node.id())));
      this.animations = started.animations;
    };
    const fail = (error) => {
      if (isOver()) return;
      if (!request.signal.aborted) {
        this.emit({ type: "layouterror", layout: this }, [error]);
        (options.error ?? console.error)(error);
      }
      this.one("layoutstop", options.stop);
      this.emit({ type: "layoutstop", layout: this });
    };
    fetchPositions(nodes, options, request.signal).then(finish).catch(fail);
    return this;
  };

  Layout.prototype.stop = function () {
    this.request?.abort();
    this.animations?.forEach((animation) => animation.stop());
    return this;
  };

  const register = (cytoscape) => cytoscape("layout", "snap-tfdp", Layout);
  if (typeof module === "object" && module.exports) module.exports = register;
  else if (globalThis.cytoscape) register(globalThis.cytoscape);
})();
