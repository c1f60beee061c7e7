// A benchmark's board, with each model's interval drawn.

import { latest } from './lib/api.js';
import { address, h, named, note, remember, save, show, table, tag } from './lib/dom.js';
import { count, interval, ranks, score } from './lib/format.js';
import { button, complaint, field, menu } from './lib/forms.js';
import { intervalBars } from './lib/plots.js';

const MOST_BEATEN = 500; // The server lists no more for one model.

/** All of `among` set the scale of the bars. @param {string} label @param {Board} board @param {Model[]} among @param {string} search */
function modelsTable(label, board, among, search) {
  const models = among.filter((model) => model.model.toLowerCase().includes(search.toLowerCase()));
  if (models.length === 0) return note(search ? 'No model has such a name.' : 'There is none yet.');
  const capped = models.some((model) => model.scores.some((each) => each.metric === board.metric && each.cap !== undefined));
  const bar = intervalBars(among);
  return table(label, [
    ['Rank', (m) => Number(m.rank) || '', 'narrow'],
    ['Model', (m) => [named(m.model), m.may_be_best && Number(m.rank) > 1 && tag('may be the best'),
      m.surprise && tag('surprise'), m.details.hidden && tag('hidden'),
      Number(m.details.missing_rows) > 0 && tag(`lacks ${count(m.details.missing_rows, 'row')}`)], 'text'],
    [capped ? `${board.metric} (capped)` : board.metric, (m) => score(m.value, 4), 'main'],
    ...capped ? [/** @type {[string, (m: Model) => string]} */ (['Without the cap', (m) => score(m.uncapped, 4)])] : [],
    ['Interval', (m) => [bar(m), h('span', { class: 'unseen' }, interval(m))]],
    ['Its ends', interval, 'minor kept'],
    models.some(ranks) && ['Possible ranks', ranks, 'minor kept'],
    ['Shown to beat', (m) => m.beats.length > 0 && count(m.beats.length, 'model') + (m.beats.length === MOST_BEATEN ? ' or more' : ''), 'minor'],
    ['Sent by', (m) => `${m.details.analyst || 'the owner'}, of ${m.models_tried} tried`, 'text minor'],
    ['Date', (m) => new Date(m.details.time).toLocaleDateString([], { dateStyle: 'medium' }), 'minor'],
  ], models);
}

/** @param {Board} board @param {string} search */
function tables(board, search) {
  const finalists = board.entries.filter((model) => model.final);
  const others = board.entries.filter((model) => !model.final);
  if (finalists.length === 0) return modelsTable('Models', board, others, search);
  return [h('h3', {}, 'The final'), note('These were scored on the sealed rows.'), modelsTable('The final', board, finalists, search),
    others.length > 0 && [h('h3', {}, 'The other models'), note('These keep their earlier scores, even one that the finalists were compared with.'),
      modelsTable('The other models', board, others, search)]];
}

/**
 * @param {(query: Record<string, string>) => Promise<Board>} fetchPage
 * @param {(query: Record<string, string>) => Promise<Response>} fetchCsv
 */
export async function benchmarkView(fetchPage, fetchCsv) {
  /** Its pages, joined. @param {Record<string, string>} query */
  async function fetchBoard(query) {
    const whole = await fetchPage(query);
    while (whole.next_page_token) {
      const page = await fetchPage({ ...query, page_token: whole.next_page_token });
      whole.entries.push(...page.entries);
      whole.benchmark.columns.push(...page.benchmark.columns.filter(({ name }) => !whole.benchmark.columns.some((each) => each.name === name)));
      whole.next_page_token = page.next_page_token;
    }
    return whole;
  }

  let board = await fetchBoard({});
  const { rules, columns, edition, open_rows, sealed_rows, purse } = board.benchmark;
  const [summary, content, terms] = [h('h2'), h('div'), note()];
  const load = latest(() => fetchBoard(query()), (reply) => {
    board = reply;
    draw();
  });
  const onchange = () => load().catch((error) => show(content, complaint(error)));
  const metrics = new Set([...rules.metrics, ...board.entries.flatMap((model) => model.scores.map((each) => each.metric))]);
  const metric = menu({ onchange }, [...metrics].map((name) => [name, name]));
  const segments = columns.flatMap(({ name, segments: all }) => all.map((segment) => ({ by: name, segment })));
  const rows = h('select', { onchange }, h('option', {}, 'All'), segments.map(({ by, segment }) => h('option', {}, `${by}: ${segment}`)));
  const search = h('input', { type: 'search', value: address.get('search') ?? '', oninput: draw });
  const query = () => ({ metric: metric.value, ...segments[rows.selectedIndex - 1] });

  function draw() {
    const { by = '', segment = '' } = query();
    remember({ metric: metric.value, by, segment, search: search.value });
    show(summary, board.summary);
    show(terms, board.note);
    show(content, note(`${board.higher_is_better ? 'Higher' : 'Lower'} is better.`), tables(board, search.value));
  }

  metric.selectedIndex = Math.max([...metrics].indexOf(address.get('metric') ?? ''), 0);
  rows.selectedIndex = 1 + segments.findIndex(({ by, segment }) => by === address.get('by') && segment === address.get('segment'));
  if (metric.selectedIndex + rows.selectedIndex > 0) board = await fetchBoard(query());
  draw();
  return [
    note(`${count(board.models, 'model')} on ${count(open_rows, 'open row')} and ${count(sealed_rows, 'sealed row')}` +
      `${Number(edition) > 1 ? ` of edition ${edition}` : ''}${purse ? `, with ${count(purse.surprises, 'surprise')} so far` : ''}.`),
    summary, h('div', { class: 'row' }, field('Metric', metric), field('Rows', rows), field('Find a model', search)), content,
    note('The dot is a model’s score, and the bar is where its true score is likely to be. Two models whose bars overlap ' +
      'may still have been told apart row by row, and the possible ranks use every such win. ' +
      'A surprise means that the sealed rows disagreed with the open ones, through overfitting or by chance.'),
    h('details', {}, h('summary', {}, 'What the intervals guarantee'), terms),
    h('div', { class: 'row' },
      button('Download as CSV', async () => save('board.csv', await (await fetchCsv(query())).blob()), 'link'),
      button('Download as JSON', async () => save('board.json', new Blob([JSON.stringify(board)])), 'link')),
  ];
}
