// A benchmark's board, with each model's interval drawn.

import { h, named, note, show, table, tag } from './lib/dom.js';
import { count, interval, ranks, score, whole } from './lib/format.js';
import { button, complaint, field, menu } from './lib/forms.js';
import { intervalBars } from './lib/plots.js';

/** @param {Board} board @param {Model[]} models */
function modelsTable(board, models) {
  const capped = models.some((model) => model.scores.some((each) => each.metric === board.metric && each.cap !== undefined));
  const bar = intervalBars(models);
  return table('Models', [
    ['Rank', (m) => Number(m.rank) || '', 'narrow'],
    ['Model', (m) => [named(m.model), m.may_be_best && Number(m.rank) > 1 && tag('tied with the best'),
      m.surprise && tag('surprise'), m.final && tag('final'), m.details.hidden && tag('hidden'),
      Number(m.details.missing_rows) > 0 && tag(`lacks ${count(m.details.missing_rows, 'row')}`)], 'text'],
    [capped ? `${board.metric} (capped)` : board.metric, (m) => score(m.value, 4), 'main'],
    ...capped ? [/** @type {[string, (m: Model) => string]} */ (['Without the cap', (m) => score(m.uncapped, 4)])] : [],
    ['Interval', (m) => [bar(m), h('span', { class: 'unseen' }, interval(m))]],
    ['Its ends', interval, 'minor'],
    ['Possible ranks', ranks, 'minor'],
    ['Shown to beat', (m) => m.beats.length > 0 && count(m.beats.length, 'model'), 'minor'],
    ['Sent by', (m) => `${m.details.analyst || 'the owner'}, of ${m.models_tried} tried`, 'text minor'],
    ['Date', (m) => new Date(m.details.time).toLocaleDateString([], { dateStyle: 'medium' }), 'minor'],
  ], models);
}

/**
 * @param {(query: Record<string, string>) => Promise<Board>} fetchPage
 * @param {(query: Record<string, string>) => Child} downloads
 */
export async function benchmarkView(fetchPage, downloads) {
  const first = await fetchPage({});
  const { rules, columns, edition, open_rows, sealed_rows, purse } = first.benchmark;
  const [summary, content] = [h('h2'), h('div')];
  const onchange = () => fetchPage(query()).then((board) => draw(board, []), (error) => show(content, complaint(error)));
  const metrics = new Set([...rules.metrics, ...first.entries.flatMap((model) => model.scores.map((each) => each.metric))]);
  const metric = menu({ onchange }, [...metrics].map((name) => [name, name]));
  const segments = columns.flatMap(({ name, segments: all }) => all.map((segment) => ({ by: name, segment })));
  const rows = h('select', { onchange }, h('option', {}, 'All'), segments.map(({ by, segment }) => h('option', {}, `${by}: ${segment}`)));
  const query = () => ({ metric: metric.value, ...segments[rows.selectedIndex - 1] });

  /** @param {Board} board @param {Model[]} earlier */
  function draw(board, earlier) {
    const models = [...earlier, ...board.entries];
    const page_token = board.next_page_token;
    show(summary, board.summary);
    show(content, modelsTable(board, models),
      page_token && button('Show more', async () => draw(await fetchPage({ ...query(), page_token }), models)),
      note('The dot is a model’s score, and the bar is where its true score is likely to be. Two models whose bars overlap ' +
        'may still have been told apart row by row, and the possible ranks use every such win. ' +
        'A surprise means that the sealed rows disagreed with the open ones, through overfitting or by chance.'),
      h('details', {}, h('summary', {}, 'What the intervals guarantee'), note(board.note)),
      h('div', {}, downloads(query())));
  }

  draw(first, []);
  return [
    note(`${count(first.models, 'model')} on ${whole(open_rows)} open and ${whole(sealed_rows)} sealed rows` +
      `${Number(edition) > 1 ? ` of edition ${edition}` : ''}, ` +
      `with ${count(purse.surprises, 'surprise')} so far.`),
    summary, h('div', { class: 'row' }, field('Metric', metric), field('Rows', rows)), content,
  ];
}
