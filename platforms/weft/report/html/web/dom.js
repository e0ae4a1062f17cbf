// Making elements. Text goes in only as text nodes, so no name can become markup.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value != null) node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter(child => child instanceof Node || typeof child === "string"));
  return node;
}

// The tag may carry classes, as in "p.note". Children that are neither nodes nor text are skipped.
function el(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  return fill(document.createElement(name), {class: classes.join(" ") || null, ...attributes}, children);
}

function svg(name, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);
}

const themed = name => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
const seriesColour = index => themed(`series-${index % 8}`);
const capital = text => text.charAt(0).toUpperCase() + text.slice(1);
const shortened = (text, max) => (text.length > max ? `${text.slice(0, max - 1)}…` : text);
const largest = values => values.reduce((max, value) => Math.max(max, value ?? 0), 0);

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(keyOf(item))) groups.set(keyOf(item), []);
    groups.get(keyOf(item)).push(item);
  }
  return groups;
}
