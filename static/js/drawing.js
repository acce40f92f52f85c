// <network-drawing> lays out the nodes and links in its data-network, with evidence flowing from left to right.

import { Graph, layout } from "../vendor/dagre/dagre.esm.js";

const BOX = { width: 160, height: 52 };
// Any smaller and the text cannot be read, so the drawing scrolls instead.
const LEAST_ZOOM = 0.74;
const MARK_LETTER_WIDTH = 8;

function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

// Level at each point, so that a link leaves and enters its boxes squarely.
function curve(points) {
  const bend = (from, to) => `C${(from.x + to.x) / 2},${from.y} ${(from.x + to.x) / 2},${to.y} ${to.x},${to.y}`;
  return points.map((point, index) => (index ? bend(points[index - 1], point) : `M${point.x},${point.y}`)).join("");
}

function laidOut({ nodes, edges }) {
  // Every link runs level for this far out of a column, so that none bends through the marks there.
  const lead = MARK_LETTER_WIDTH * Math.max(0, ...edges.map(([, , mark]) => mark?.length ?? 0));
  const ranksep = Math.max(64, lead + 40);
  const graph = new Graph().setGraph({ rankdir: "LR", nodesep: 8, edgesep: 6, ranksep, marginx: 4, marginy: 4, lead });
  // Numbers, because dagre keeps nodes in plain objects, where a name such as "constructor" is taken.
  const ids = new Map(nodes.map((node, index) => [node.name, `n${index}`]));
  for (const node of nodes) graph.setNode(ids.get(node.name), { ...BOX, node });
  for (const [from, to, mark] of edges) graph.setEdge(ids.get(from), ids.get(to), { mark });
  layout(graph);
  return graph;
}

function drawLink(svg, graph, link) {
  const { points, mark } = graph.edge(link);
  // Of dagre's inner points, every second one lies in a column of boxes, where the link runs level through a gap.
  const gaps = points.slice(1, -1).filter((_, index) => index % 2);
  const sides = ({ x, y }) => [-BOX.width / 2, BOX.width / 2, BOX.width / 2 + graph.graph().lead].map((dx) => ({ x: x + dx, y }));
  const route = [graph.node(link.v), ...gaps, graph.node(link.w)].flatMap(sides).slice(1, -2);
  const group = add(svg, "g", { class: `link ${link.v} ${link.w} ${mark === null ? "" : "stressed"}` });
  add(group, "path", { d: curve(route) });
  if (mark) add(group, "text", { x: route[0].x + 3, y: route[0].y - 7 }, mark);
}

function drawNode(svg, id, { x, y, node }) {
  const classes = Object.entries({ node: true, top: node.isTop, ...node.classes }).filter(([, isOn]) => isOn);
  const box = add(svg, "a", {
    href: node.href,
    class: classes.map(([name]) => name).join(" "),
    transform: `translate(${x - BOX.width / 2} ${y - BOX.height / 2})`,
  });
  for (const [event, isOn] of Object.entries({ pointerenter: true, focus: true, pointerleave: false, blur: false })) {
    box.addEventListener(event, () => svg.querySelectorAll(`.${id}`).forEach((link) => link.classList.toggle("lit", isOn)));
  }
  add(box, "title", {}, `${node.label}: ${node.text}`);
  add(box, "rect", { ...BOX, rx: 7 });
  // HTML, because SVG text does not wrap.
  const words = add(box, "foreignObject", BOX).appendChild(document.createElement("div"));
  for (const [tag, textContent] of [["span", node.label], ["small", node.text]]) {
    words.append(Object.assign(document.createElement(tag), { textContent, dir: "auto" }));
  }
}

class NetworkDrawing extends HTMLElement {
  connectedCallback() {
    const graph = laidOut(JSON.parse(this.dataset.network));
    const { width, height } = graph.graph();
    const svg = add(this, "svg", { viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": "Drawing of the network" });
    Object.assign(svg.style, { width: "100%", maxWidth: `${width}px`, minWidth: `${width * LEAST_ZOOM}px` });
    const stressedLast = (one, other) => (graph.edge(one).mark !== null) - (graph.edge(other).mark !== null);
    for (const link of graph.edges().sort(stressedLast)) drawLink(svg, graph, link);
    for (const id of graph.nodes()) drawNode(svg, id, graph.node(id));
    // Where a stressed path starts or ends at the focus, the room goes to the rest of that path.
    const focusIsAt = (end) => graph.edges().some((link) => graph.edge(link).mark && graph.node(link[end]).node.classes?.focus);
    this.reveal(svg.querySelector(".focus"), focusIsAt("v") ? 0 : focusIsAt("w") ? 1 : 0.5);
    new ResizeObserver(() => this.classList.toggle("overflows", this.scrollWidth > this.clientWidth)).observe(this);
  }

  reveal(node, shareOfRoomBefore) {
    if (!node) return;
    const [box, frame] = [node.getBoundingClientRect(), this.getBoundingClientRect()];
    this.scrollBy(box.x - frame.x - (frame.width - box.width) * shareOfRoomBefore, 0);
  }
}

customElements.define("network-drawing", NetworkDrawing);
