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
    const links = options.eles.edges().map((edge) => ({
      source: places.get(edge.source().id()),
      target: places.get(edge.target().id()),
      weight: options.weight ? options.weight(edge) : undefined,
    }));
    return {
      nodes: nodes.map((node, id) => ({ id, ...start(node) })),
      links: links.filter(({ source, target }) => source !== undefined && target !== undefined),
    };
  }

  function queryOf(nodes, options) {
    const query = new URLSearchParams({ device: options.gpu ? "cuda" : "cpu" });
    for (const [name, serverName] of Object.entries(SERVER_NAMES)) {
      const value = options[name] ?? options[serverName];
      if (value !== undefined) query.set(serverName, value);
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

  function Layout(options) {
    this.options = { ...DEFAULTS, ...options };
  }

  Layout.prototype.run = function () {
    const { options } = this;
    const nodes = options.eles.nodes().not(":parent");
    this.request?.abort();
    const { signal } = (this.request = new AbortController());
    this.emit({ type: "layoutstart", layout: this });

    const finish = (positions) => {
      const byId = new Map(nodes.map((node, place) => [node.id(), positions[place]]));
      const positionOf = (node) => {
        const [x, y] = byId.get(node.id()) ?? [0, 0];
        return { x: x * options.edgeLength, y: y * options.edgeLength };
      };
      // layoutPositions animates, fits and emits the events, but the start has been announced.
      const started = Object.create(this);
      started.emit = (event) => ((event.type ?? event) === "layoutstart" ? this : this.emit(event));
      nodes.layoutPositions(started, options, positionOf);
      this.animations = started.animations;
    };
    const fail = (error) => {
      if (!signal.aborted) {
        this.emit({ type: "layouterror", layout: this }, [error]);
        (options.error ?? console.error)(error);
      }
      this.one("layoutstop", options.stop);
      this.emit({ type: "layoutstop", layout: this });
    };
    fetchPositions(nodes, options, signal).then(finish, fail);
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
