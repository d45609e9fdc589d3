// What the page's two views share. Text only ever enters the page through h,
// as text nodes, so nothing that a model wrote can become markup.

const run = JSON.parse(document.getElementById("run").textContent);

function h(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child instanceof Node) element.append(child);
    else if (child !== false && child != null) element.append(visible(String(child)));
  }
  return element;
}

// Spells out characters that would hide or reorder the text around them.
function visible(text) {
  return text.replace(/\r\n/g, "\n").replace(/(?![\n\t])[\p{Cc}\p{Cf}]/gu,
    (c) => "\\u" + c.codePointAt(0).toString(16).padStart(4, "0"));
}

// A heading that starts with # stands over numbers.
function table(headings, rows) {
  const align = (i) => ({ class: headings[i].startsWith("#") && "number" });
  return h("div", { class: "scroll" }, h("table", {},
    h("thead", {}, h("tr", {}, headings.map((name, i) => h("th", align(i), name.replace(/^#/, ""))))),
    h("tbody", {}, rows.map((row) => h("tr", {}, row.map((cell, i) => h("td", align(i), cell)))))));
}

function address(view, query, changes = {}) {
  const next = new URLSearchParams(query);
  for (const [name, value] of Object.entries(changes)) next.set(name, value);
  return `#${view}?${next}`;
}

// Links that set one parameter of a view. They replace the current entry of
// the history, so that Back leaves the view.
function tabs(view, query, name, current, choices) {
  return h("div", { class: "tabs" }, choices.map(([value, text]) => {
    const link = h("a", { href: address(view, query, { [name]: value }), "aria-current": value === current && "true" }, text);
    link.onclick = (event) => {
      event.preventDefault();
      location.replace(link.href);
    };
    return link;
  }));
}

const blocks = new Map();

// Returns the JSON values, one a line, that an element holds gzipped.
function unpack(id) {
  if (!blocks.has(id)) {
    const text = atob(document.getElementById(id).textContent);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    blocks.set(id, new Response(stream).text().then((lines) => lines.split("\n").filter(Boolean).map((line) => JSON.parse(line))));
  }
  return blocks.get(id);
}

// Takes a fate's name, or its first letter.
function fate(name) {
  return h("span", { class: { s: "good", g: "muted" }[name[0]] ?? "bad" }, run.fates[name[0]]);
}
