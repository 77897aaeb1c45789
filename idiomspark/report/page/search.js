"use strict";
const PAGE = 30;
const byId = (id) => document.getElementById(id);
const idioms = JSON.parse(byId("data").textContent);
const names = new Set(idioms.map((row) => row.idiom));
const number = (value) => value.toLocaleString("en", { maximumFractionDigits: 9 });
const rate = (value) => number(value >= 100 ? Math.round(value) : Number(value.toPrecision(3)));
const percent = (share) => `${Math.round(100 * share)}%`;
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

function fold(text) {
  const bare = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return bare.replace(/[‘’]/g, "'").replace(/[\s_-]+/g, " ").trim();
}

for (const row of idioms) {
  row.name = fold(row.idiom);
  row.meaning = fold(`${row.idiom} ${row.definition ?? ""}`);
  row.all = fold(`${row.meaning} ${row.paraphrases.join(" ")}`);
}

// Strings become text nodes, so nothing from the corpus is ever parsed as markup.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function stack(row) {
  const parts = ["idiomatic", "literal"].filter((label) => row[label]).map((label) => {
    const part = element("i", label);
    part.style.flex = row[label];
    return part;
  });
  return element("span", "stack", ...parts);
}

function paraphrase(name) {
  const chip = element(names.has(name) ? "a" : "span", "chip", name);
  if (names.has(name)) {
    chip.href = "#idioms";
    chip.dataset.idiom = name;
  }
  return chip;
}

function paraphrases(list) {
  if (!list.length) return [];
  return [element("p", "paraphrases", element("span", "note", "Paraphrases"), ...list.map(paraphrase))];
}

function sense(row) {
  const facts = [counted(row.uses, "use"), ...(row.sentiment ? [row.sentiment] : [])].join(" · ");
  const line = element("p", "", element("b", "", `${row.sense}. ${row.meaning}`), " ", element("span", "note", facts));
  return element("div", "sense", line, ...paraphrases(row.paraphrases));
}

function example({ label, score, sense, plain, place, text: [left, match, right] }) {
  const source = [`${label}, score ${score.toFixed(2)}`, ...(sense ? [`sense ${sense}`] : []), ...place];
  const text = element("p", "", left, element("mark", "", match), right);
  const reworded = plain ? [element("p", "note plain", `In plain words: ${plain}`)] : [];
  return element("blockquote", label, text, ...reworded, element("p", "note", source.join(" · ")));
}

function entry(row) {
  const figures = [
    `${number(row.idiomatic)} idiomatic and ${number(row.literal)} literal`,
    counted(row.documents, "document"),
    ...(row.per_million === null ? [] : [`${rate(row.per_million)} per million words`]),
    ...(row.share === null ? [] : [`${percent(row.share)} idiomatic (95% interval ${percent(row.share_low)} to ${percent(row.share_high)})`]),
    ...(row.dispersion === null ? [] : [`DP ${row.dispersion.toFixed(2)}`]),
  ];
  const body = element("div", "entry", element("p", "note", figures.join(" · ")));
  body.append(...(row.senses.length ? row.senses.map(sense) : paraphrases(row.paraphrases)));
  body.append(...row.examples.map(example));
  const summary = element(
    "summary",
    "",
    element("span", "name", row.idiom),
    element("span", "meaning", row.definition ?? ""),
    stack(row),
    element("span", "count", number(byId("order").value === "name" ? row.uses : row[byId("order").value])),
  );
  return element("details", "", summary, body);
}

// The idiom itself comes first, then hits in names, in definitions and in paraphrases.
function matching(query, order) {
  const words = query.split(" ");
  const holds = (text) => words.every((word) => text.includes(word));
  const rank = (row) => (row.name === query ? 0 : holds(row.name) ? 1 : holds(row.meaning) ? 2 : 3);
  const compare = (a, b) => (order === "name" ? a.name.localeCompare(b.name) : b[order] - a[order]);
  return idioms.filter((row) => holds(row.all)).sort((a, b) => rank(a) - rank(b) || compare(a, b));
}

let found = [];

function showMore() {
  const list = byId("list");
  list.append(...found.slice(list.children.length, list.children.length + PAGE).map(entry));
  byId("more").hidden = list.children.length >= found.length;
}

function search() {
  const query = fold(byId("search").value);
  found = matching(query, byId("order").value);
  const all = counted(idioms.length, "idiom");
  byId("found").textContent = query ? `${number(found.length)} of ${all}` : all;
  byId("list").replaceChildren();
  showMore();
  if (found.length === 1 || found[0]?.name === query) byId("list").firstChild.open = true;
}

byId("search").addEventListener("input", search);
byId("order").addEventListener("change", search);
byId("more").addEventListener("click", showMore);
document.addEventListener("click", (event) => {
  const link = event.target.closest("[data-idiom]");
  if (!link) return;
  event.preventDefault();
  byId("search").value = link.dataset.idiom;
  search();
  byId("idioms").scrollIntoView();
});
search();
