// Building elements. Users' text reaches the page only as text nodes.

/**
 * An attribute that is false is left out, and a function listens for the event that it is named for.
 * @template {Element} E
 * @param {E} node @param {Fields} attributes @param {Child[]} children
 */
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') node.addEventListener(name.slice(2), (event) => value(event));
    else if (value !== false && value !== undefined) node.setAttribute(name, value === true ? '' : String(value));
  }
  return show(node, children);
}

/** @param {Child} child @returns {(Node | string)[]} */
function nodesOf(child) {
  if (Array.isArray(child)) return child.flatMap(nodesOf);
  if (child === false || child === null || child === undefined || child === '') return [];
  return [child instanceof Node ? child : String(child)];
}

/**
 * Replaces what an element holds. If that had the keyboard's focus, its counterpart gets it.
 * @template {Element} E
 * @param {E} node @param {Child[]} children
 */
export function show(node, ...children) {
  const focused = document.activeElement;
  const held = focused && focused !== node && node.contains(focused);
  node.replaceChildren(...nodesOf(children));
  if (held) {
    /** @param {Element} each */
    const nameOf = (each) => each.id || each.getAttribute('aria-label') || each.closest('label')?.textContent || each.textContent;
    const counterpart = [...node.querySelectorAll(focused.tagName)].find((each) => nameOf(each) === nameOf(focused));
    if (counterpart instanceof HTMLElement) counterpart.focus({ preventScroll: true });
  }
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Fields} attributes @param {Child[]} children
 */
export const h = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

/** @param {string} tag @param {Fields} attributes @param {Child[]} children */
export const shape = (tag, attributes, ...children) =>
  filled(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

/** @param {Child[]} text */
export const note = (...text) => h('p', { class: 'note' }, text);

/** @param {string} text */
export const tag = (text) => [' ', h('span', { class: 'tag' }, text)];

/** A user's name for something, which cannot turn the text around it. @param {string} text */
export const named = (text) => h('bdi', {}, text);

/** @param {string} title @param {Child[]} content */
export const section = (title, ...content) => h('section', {}, h('h2', {}, title), content);

/** Leaves out those with no value. @param {[string, Child][]} pairs */
export const facts = (pairs) =>
  h('dl', {}, pairs.map(([name, value]) => Boolean(value) && [h('dt', {}, name), h('dd', {}, value)]));

/**
 * On a narrow screen, a column of the class "minor" is left out, and one that is also "kept" moves below the first "text".
 * @template Row
 * @param {string} label @param {Column<Row>[]} offered @param {Row[]} rows
 * @param {(row: Row) => string | false} classOf
 */
export function table(label, offered, rows, classOf = () => false) {
  const columns = offered.filter((column) => column !== false);
  const first = columns.find(([, , classes]) => classes === 'text');
  /** @param {Row} row */
  const kept = (row) => columns.map(([heading, cell, classes]) => classes?.includes('kept') && nodesOf(cell(row)).length > 0 &&
    h('small', { class: 'phone' }, `${heading}: `, cell(row)));
  return h('div', { class: 'scroll', tabindex: 0, role: 'group', 'aria-label': label }, h('table', {},
    h('thead', {}, h('tr', {}, columns.map(([heading, , classes]) => h('th', { scope: 'col', class: classes }, heading)))),
    h('tbody', {}, rows.map((row) => h('tr', { class: classOf(row) },
      columns.map((column) => h('td', { class: column[2] }, column[1](row), column === first && kept(row))))))));
}

/** @param {string} title */
export function showTitle(title) {
  document.title = `${title} · Holdout`;
  show(document.getElementsByTagName('h1')[0], named(title));
}

/** @param {string} title @param {Child[]} content */
export function showPage(title, ...content) {
  show(document.getElementsByTagName('main')[0], h('h1'), content);
  showTitle(title);
}

export const address = new URLSearchParams(location.search);

/** Keeps these in the address, so that a reload or a link shows the same. @param {Record<string, string>} parameters */
export function remember(parameters) {
  for (const [name, value] of Object.entries(parameters)) value ? address.set(name, value) : address.delete(name);
  history.replaceState(null, '', `?${address}`);
}

/** @param {Record<string, string>} parameters */
export const linkTo = (parameters) => `?${new URLSearchParams(parameters)}`;

/** The links to a competition's views. @param {string} competition @param {Record<string, string>} titles @param {string} current */
export const tabs = (competition, titles, current) => h('nav', { 'aria-label': 'Views' }, Object.entries(titles).map(
  ([view, title]) => h('a', { href: linkTo({ competition, view }), 'aria-current': view === current && 'page' }, title)));

/** @param {string} name @param {Blob} content */
export function save(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
  h('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * The one place where HTML is parsed. The server has made it from Markdown, with raw HTML off.
 * @param {string} html
 */
export function prose(html) {
  const template = h('template');
  template.innerHTML = html; // eslint-disable-line no-restricted-properties
  const { content } = template;
  for (const image of content.querySelectorAll('img')) { // The page loads nothing from elsewhere.
    const source = image.getAttribute('src') ?? '';
    image.replaceWith(h('a', { href: /^https?:/.test(source) && source }, image.alt || 'A picture'));
  }
  for (const title of content.querySelectorAll('h1, h2')) title.replaceWith(h('h3', {}, [...title.childNodes]));
  for (const link of content.querySelectorAll('a[href=""]')) link.removeAttribute('href');
  return h('div', { class: 'prose' }, content);
}
