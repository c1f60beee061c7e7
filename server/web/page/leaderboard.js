// A competition's leaderboard, a page at a time. It refreshes itself.

import { latest } from './lib/api.js';
import { address, h, named, note, remember, section, show, table, tag } from './lib/dom.js';
import { interval, noisyScore, ranks, score, when, whole } from './lib/format.js';
import { field, statusLine } from './lib/forms.js';
import { historyPlot, shakeUpPlot } from './lib/plots.js';
import { bounded, guardInWords, metricWords } from './lib/words.js';

const PAGE_SIZE = 50;
const REFRESH_SECONDS = 10;

/** A column for each further metric. @param {Competition} competition @returns {Column<{also: AlsoScore[]}>[]} */
export const alsoColumns = ({ rules, closed }) => rules.also.map((metric, i) =>
  [`${closed ? 'Final' : 'Public'} ${metricWords(metric)[0]}`, ({ also }) => score(closed ? also[i]?.private_score : also[i]?.score), 'minor']);

/** @param {Leaderboard} board @param {boolean} searching */
function entriesTable({ competition, entries, own_entry }, searching) {
  const { closed, rules } = competition;
  const [metric] = metricWords(rules.metric);
  const noisy = rules.guard === 'GUARD_GAUSSIAN' && !closed;
  /** @param {Entry} entry */
  const isOwn = (entry) => entry.team === own_entry?.team;
  return table('Leaderboard', [
    ['Rank', (e) => e.baseline ? '' : whole(e.rank), 'narrow'],
    ['Team', (e) => [named(e.team), e.baseline && tag('baseline'), isOwn(e) && tag('your team')], 'text'],
    [closed ? `Final ${metric}` : bounded(competition, noisy ? `${metric}, marked down` : metric),
      (e) => closed ? score(e.score) : noisyScore(e.score, e.noise, rules.step), 'main'],
    closed && ['Too close to call', (e) => e.tied_from !== e.tied_to && `ranks ${e.tied_from} to ${e.tied_to}`, 'minor kept'],
    ...alsoColumns(competition),
    closed && [bounded(competition, `Public ${metric}`), (e) => noisyScore(e.public_score, e.noise, rules.step), 'minor'],
    closed && ['Public rank', (e) => e.baseline ? '' : whole(e.public_rank), 'minor'],
    noisy && ['Best score', (e) => noisyScore(e.best_score, e.noise), 'minor kept'],
    !closed && entries.some((e) => e.lower !== undefined) && ['Interval of the best', interval, 'minor'],
    noisy && ['Too close to call', (e) => ranks(e) && `ranks ${ranks(e)}`, 'minor kept'],
    ['Submissions', (e) => e.submissions, 'minor'],
    ['Latest', (e) => when(e.last_submission_time), 'minor'],
  ], own_entry && !searching && !entries.some(isOwn) ? [own_entry, ...entries] : entries,
  (entry) => isOwn(entry) ? 'own' : entry.baseline && 'baseline');
}

/** @param {Leaderboard} board @param {Entry[]} all After the close, those of every page. */
function explanation({ competition, history, note: small }, all) {
  const teams = all.filter((entry) => !entry.baseline);
  const final = competition.private_rows === '0' ? 'Final scores are exact, on the same rows as the public scores. '
    : 'Final scores come from rows that gave no feedback during the competition. ';
  return [
    note(competition.closed ? final : `${guardInWords(competition)} `,
      'Teams with close scores could swap places on other rows.'),
    h('details', {}, h('summary', {}, 'What the scores guarantee'), note(`${small} ${competition.note}`)),
    h('div', { class: 'columns' },
      history.length > 1 && section('Top public score over time', historyPlot(history)),
      competition.closed && teams.length > 1 && section('Public against final rank', shakeUpPlot(teams))),
  ];
}

/** @param {(query: Record<string, string>) => Promise<{leaderboard: Leaderboard}>} fetchPage @param {string} team */
export async function leaderboardView(fetchPage, team = '') {
  const [title, rows, below, place, trouble] = [h('h2'), h('div'), h('div'), h('span', { role: 'status' }), statusLine()];
  const direction = note();
  const search = h('input', { type: 'search', value: address.get('search') ?? '', oninput: () => turnTo(0) });
  const back = h('button', { class: 'quiet', onclick: () => turnTo(page - 1) }, 'Previous');
  const next = h('button', { class: 'quiet', onclick: () => turnTo(page + 1) }, 'Next');
  let [page, lastPage, shown] = [Math.max(parseInt(address.get('page') ?? '') || 1, 1) - 1, 0, ''];
  /** @type {Entry[] | undefined} */
  let everyone;

  const load = latest(async () => {
    const { leaderboard } = await fetchPage({ page_size: `${PAGE_SIZE}`, page_token: `${page * PAGE_SIZE}`, search: search.value, team });
    if (leaderboard.competition.closed) everyone ??= (await fetchPage({})).leaderboard.entries;
    return leaderboard;
  }, draw);

  /** @param {Leaderboard} board */
  function draw(board) {
    if (shown === (shown = JSON.stringify(board))) return;
    const { competition: { closed, rules, higher_is_better }, entries } = board;
    show(direction, `Teams are ranked by ${metricWords(rules.metric)[0]}, and ${higher_is_better ? 'higher' : 'lower'} is better.`);
    lastPage = Math.max(Math.ceil(Number(board.total_entries) / PAGE_SIZE) - 1, 0);
    show(title, closed ? 'Final leaderboard' : 'Public leaderboard');
    show(rows, entries.length > 0 ? entriesTable(board, search.value !== '') : note(
      rules.hide_leaderboard && !closed ? 'The leaderboard is hidden until the close.'
        : search.value ? 'No team has such a name.'
          : page > 0 ? 'The leaderboard does not have that many pages.' : 'No team has submitted yet.'));
    show(place, entries.length > 0 && `${whole(page * PAGE_SIZE + 1)} to ${whole(page * PAGE_SIZE + entries.length)} of ${whole(board.total_entries)}`);
    back.hidden = next.hidden = lastPage === 0 && page === 0;
    back.setAttribute('aria-disabled', `${page === 0}`);
    next.setAttribute('aria-disabled', `${page >= lastPage}`);
    if (below.querySelector('details[open]') === null) show(below, explanation(board, everyone ?? []));
  }

  const refresh = () => load().then(() => show(trouble), () =>
    show(trouble, h('span', { class: 'error' }, 'The leaderboard could not be refreshed, so it may be out of date. It will be tried again.')));

  /** @param {number} wanted */
  function turnTo(wanted) {
    page = Math.min(Math.max(wanted, 0), lastPage);
    remember({ page: `${page + 1}`, search: search.value });
    refresh();
  }

  await load();
  const view = h('section', {}, title, direction, h('div', { class: 'row' }, field('Find a team', search)), trouble, rows,
    h('div', { class: 'row' }, back, next, place), below);
  const timer = setInterval(() => view.isConnected ? document.hidden || refresh() : clearInterval(timer), 1000 * REFRESH_SECONDS);
  return view;
}
