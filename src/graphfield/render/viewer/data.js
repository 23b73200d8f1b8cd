// Unpack the graph that the page holds.

async function inflate(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")));
}

// All first bytes come first, then all second ones.
export async function unpackArray(text, Type) {
  const planes = new Uint8Array(await (await inflate(text)).arrayBuffer());
  const width = Type.BYTES_PER_ELEMENT;
  const count = planes.length / width;
  const bytes = new Uint8Array(planes.length);
  for (let plane = 0; plane < width; plane++) {
    for (let at = 0; at < count; at++) bytes[at * width + plane] = planes[plane * count + at];
  }
  return new Type(bytes.buffer);
}

export async function loadGraph(packed) {
  const graph = { ...packed };
  for (const name of ["degrees", "marked", "counts", "targets"]) {
    graph[name] = await unpackArray(packed[name], Uint32Array);
  }
  graph.sizes = Float32Array.from(await unpackArray(packed.sizes, Uint8Array), (size) => size / 64);
  graph.frames = await Promise.all(packed.frames.map((frame) => unpackArray(frame, Float32Array)));
  graph.ids = await (await inflate(packed.ids)).json();
  graph.labels = packed.labels ? await (await inflate(packed.labels)).json() : graph.ids;
  graph.rows = packed.rows ? (await (await inflate(packed.rows)).text()).split("\n") : [];
  graph.sources = new Uint32Array(graph.targets.length);
  graph.counts.reduce((at, count, node) => (graph.sources.fill(node, at, at + count), at + count), 0);
  graph.positions = positionsAt(graph, graph.blend ?? 0);
  graph.order = groupedBy(graph.nodes, 256, (node) => 255 - graph.sizes[node] * 64).order;
  return graph;
}

// Items in the order of their small whole keys, and where each key's items end.
export function groupedBy(count, keys, keyOf) {
  const own = new Uint8Array(count).map((_, item) => keyOf(item));
  const ends = new Uint32Array(keys + 1);
  for (const key of own) ends[key + 1]++;
  for (let key = 0; key < keys; key++) ends[key + 1] += ends[key];
  const order = new Uint32Array(count);
  for (let item = 0; item < count; item++) order[ends[own[item]]++] = item;
  return { order, ends };
}

export function positionsAt({ blends, frames }, blend) {
  const next = blends.findIndex((known) => known >= blend);
  if (next < 1) return frames.at(next);
  const share = (blend - blends[next - 1]) / (blends[next] - blends[next - 1]);
  return frames[next - 1].map((value, at) => value + share * (frames[next][at] - value));
}

export function neighboursOf({ sources, targets }, node) {
  const found = [];
  for (let edge = 0; edge < sources.length; edge++) {
    if (sources[edge] === node) found.push(targets[edge]);
    else if (targets[edge] === node) found.push(sources[edge]);
  }
  return found;
}

// Exact matches of an id or a label come first, and then the larger nodes.
export function search(graph, query, most) {
  const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  graph.folded ??= graph.ids.map((id, node) => fold(`\n${id}\n${graph.labels[node]}\n`));
  const wanted = fold(query);
  const exact = [];
  const partial = [];
  for (const node of graph.order) {
    if (!graph.folded[node].includes(wanted)) continue;
    if (graph.folded[node].includes(`\n${wanted}\n`)) exact.push(node);
    else if (partial.length < most) partial.push(node);
  }
  return [...exact, ...partial].slice(0, most);
}
