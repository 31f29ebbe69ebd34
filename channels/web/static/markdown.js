// Markdown as elements. marked only parses: no string of HTML is ever made, so text stays text.

import { h } from "./kit.js";
import { Lexer } from "./marked.js";

const FOLLOWED = ["http:", "https:", "mailto:"];
const LINE_BREAK = /^<br ?\/?>$/i;

/** The parser is given one entity at a time, which cannot be markup. */
const decoded = (text) =>
  text.replace(
    /&#?\w{1,32};/g,
    (entity) => new DOMParser().parseFromString(`<p>${entity}`, "text/html").body.textContent,
  );

/** A link must not hide where it leads. A picture is one too, as the page loads nothing foreign. */
function link({ href, text, tokens }) {
  const label = tokens?.length ? all(tokens) : [text || href];
  const url = /^[a-z]+:/i.test(href) && parsed(decoded(href));
  if (!FOLLOWED.includes(url?.protocol)) return [...label, h("small", {}, ` (${href})`)];
  const place = url.host || url.pathname;
  const isPlain = [href, place].includes(text);
  const anchor = h("a", { href: url.href, target: "_blank", rel: "noopener noreferrer" }, label);
  return [anchor, !isPlain && h("small", {}, ` (${place})`)];
}

function parsed(address) {
  try {
    return new URL(address);
  } catch {
    return null;
  }
}

function table({ header, rows }) {
  const cell = (tag) => (each) => h(`${tag}.${each.align ?? "left"}`, {}, all(each.tokens));
  const head = h("tr", {}, header.map(cell("th")));
  const body = rows.map((row) => h("tr", {}, row.map(cell("td"))));
  return h("div.table", { tabIndex: 0 }, h("table", {}, head, body));
}

const within = (tag) => (token) => h(tag, {}, all(token.tokens));

const BUILDERS = {
  blockquote: within("blockquote"),
  br: () => h("br"),
  checkbox: ({ checked }) => (checked ? "✓ " : "○ "),
  code: ({ text }) => h("pre", { tabIndex: 0 }, h("code", {}, text)),
  codespan: ({ text }) => h("code", {}, text),
  def: () => "",
  del: within("del"),
  em: within("em"),
  escape: ({ text }) => text,
  heading: (token) => within(token.depth <= 2 ? "h3" : "h4")(token),
  hr: () => h("hr"),
  html: ({ raw, block }) =>
    LINE_BREAK.test(raw.trim()) ? h("br") : block ? h("p.text", {}, raw.trimEnd()) : raw,
  image: link,
  link,
  list: ({ ordered, start, items }) => h(ordered ? "ol" : "ul", { start }, all(items)),
  list_item: (token) => within(token.task ? "li.task" : "li")(token),
  paragraph: within("p"),
  space: () => "",
  strong: within("strong"),
  table,
  text: ({ tokens, raw }) => (tokens ? all(tokens) : decoded(raw)),
};

const all = (tokens) => tokens.flatMap((token) => BUILDERS[token.type]?.(token) ?? token.raw);

export function markdown(text, tag = "div") {
  try {
    return h(`${tag}.markdown`, {}, all(Lexer.lex(text, { gfm: true, breaks: true })));
  } catch {
    return h(`${tag}.text`, {}, text); // Such as a thousand quotes, each within the last.
  }
}
