// Mouse, touch and keys.

const KEY_STEPS = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] };
const KEY_ZOOMS = { "+": 1.4, "=": 1.4, "-": 1 / 1.4 };

export function listen(canvas, camera, { moved, hovered, clicked }) {
  const pointers = new Map();
  let travel = 0;

  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
    travel = pointers.size > 1 ? Infinity : 0;
  };
  canvas.onpointermove = (event) => {
    const before = pointers.get(event.pointerId);
    if (!before) return hovered(camera.nodeAt(event.x, event.y), event.x, event.y);
    const other = [...pointers.values()].find((pointer) => pointer !== before);
    const gap = (from, to) => Math.hypot(from.x - to.x, from.y - to.y);
    if (other) camera.zoom(gap(event, other) / (gap(before, other) || 1), other.x, other.y);
    else camera.pan(event.x - before.x, event.y - before.y);
    travel += gap(event, before);
    pointers.set(event.pointerId, event);
    moved();
  };
  canvas.onpointerup = (event) => {
    if (pointers.delete(event.pointerId) && travel < 5) clicked(camera.nodeAt(event.x, event.y));
  };
  canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
  canvas.onpointerleave = () => hovered(null);
  canvas.onkeydown = ({ key }) => {
    if (key === "Escape") clicked(null);
    camera.pan(...(KEY_STEPS[key] ?? [0, 0]));
    camera.zoom(KEY_ZOOMS[key] ?? 1);
    moved();
  };
  const onWheel = (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1);
    camera.zoom(Math.exp(-0.002 * pixels), event.x, event.y);
    moved();
  };
  canvas.addEventListener("wheel", onWheel, { passive: false });
}
