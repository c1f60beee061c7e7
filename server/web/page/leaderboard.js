// A competition's leaderboard, a page at a time. It refreshes itself.

import { address, h, named, note, section, show, table, tag } from './lib/dom.js';
import { interval, ranks, score, when, whole } from './lib/format.js';
import { field, statusLine } from './lib/forms.js';
import { historyPlot, shakeUpPlot } from './lib/plots.js';
import { bounded, guardInWords, metricWords } from './lib/words.js';

const PAGE_SIZE = 50;
const REFRESH_SECONDS = 10;

/** A column for each further metric. @param {Competition} competition @returns {Column<{also: AlsoScore[]}>[]} */
export const alsoColumns = ({ rules, closed }) => rules.also.map((metric, i) =>
  [metricWords(metric)[0], ({ also }) => score(closed ? also[i]?.private_score : also[i]?.score), 'minor']);

/** @param {Leaderboard} board @param {boolean} searching */
function entriesTable({ competition, entries, own_entry }, searching) {
  const { closed, rules } = competition;
  const noisy = rules.guard === 'GUARD_GAUSSIAN' && !closed;
  /** @param {Entry} entry */
  const isOwn = (entry) => entry.team === own_entry?.team;
  return table('Leaderboard', [
    ['Rank', (e) => e.baseline ? '' : whole(e.rank), 'narrow'],
    ['Team', (e) => [named(e.team), e.baseline && tag('baseline'), isOwn(e) && tag('your team')], 'text'],
    [closed ? 'Final score' : bounded(competition, 'Score'), (e) => score(e.score), 'main'],
    closed && ['Too close to call', (e) => e.tied_from !== e.tied_to && `ranks ${e.tied_from} to ${e.tied_to}`, 'minor'],
    ...alsoColumns(competition),
    closed && [bounded(competition, 'Public score'), (e) => score(e.public_score), 'minor'],
    closed && ['Public rank', (e) => e.baseline ? '' : whole(e.public_rank), 'minor'],
    noisy && ['Best score', (e) => score(e.best_score), 'minor'],
    !closed && entries.some((e) => e.lower !== undefined) && ['Interval of the best', interval, 'minor'],
    noisy && ['Too close to call', (e) => ranks(e) && `ranks ${ranks(e)}`, 'minor'],
    ['Submissions', (e) => e.submissions, 'minor'],
    ['Latest', (e) => when(e.last_submission_time), 'minor'],
  ], own_entry && !searching && !entries.some(isOwn) ? [own_entry, ...entries] : entries,
  (entry) => isOwn(entry) ? 'own' : entry.baseline && 'baseline');
}

/** @param {Leaderboard} board */
function explanation({ competition, entries, history, note: small }) {
  const teams = entries.filter((entry) => !entry.baseline);
  return [
    note(competition.closed ? 'Final scores come from rows that gave no feedback during the competition. ' : `${guardInWords(competition)} `,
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
  const search = h('input', { type: 'search', value: address.get('search') ?? '', oninput: () => turnTo(0) });
  const back = h('button', { class: 'quiet', onclick: () => turnTo(page - 1) }, 'Previous');
  const next = h('button', { class: 'quiet', onclick: () => turnTo(page + 1) }, 'Next');
  let [page, lastPage, asked, shown] = [Math.max(parseInt(address.get('page') ?? '') || 1, 1) - 1, 0, 0, ''];

  async function load() {
    const turn = ++asked;
    const { leaderboard: board } = await fetchPage({ page_size: `${PAGE_SIZE}`, page_token: `${page * PAGE_SIZE}`, search: search.value, team });
    if (turn !== asked || shown === (shown = JSON.stringify(board))) return;
    const { competition: { closed, rules }, entries } = board;
    lastPage = Math.max(Math.ceil(Number(board.total_entries) / PAGE_SIZE) - 1, 0);
    show(title, closed ? 'Final leaderboard' : 'Public leaderboard');
    show(rows, entries.length > 0 ? entriesTable(board, search.value !== '') : note(
      search.value ? 'No team has such a name.'
        : rules.hide_leaderboard && !closed ? 'The leaderboard is hidden until the close.'
          : page > 0 ? 'The leaderboard does not have that many pages.' : 'No team has submitted yet.'));
    show(place, entries.length > 0 && `${whole(page * PAGE_SIZE + 1)} to ${whole(page * PAGE_SIZE + entries.length)} of ${whole(board.total_entries)}`);
    back.hidden = next.hidden = lastPage === 0 && page === 0;
    back.setAttribute('aria-disabled', `${page === 0}`);
    next.setAttribute('aria-disabled', `${page >= lastPage}`);
    if (below.querySelector('details[open]') === null) show(below, explanation(board));
  }

  const refresh = () => load().then(() => show(trouble), () =>
    show(trouble, h('span', { class: 'error' }, 'The leaderboard could not be refreshed, so it may be out of date. It will be tried again.')));

  /** @param {number} wanted */
  function turnTo(wanted) {
    page = Math.min(Math.max(wanted, 0), lastPage);
    address.set('page', `${page + 1}`);
    address.set('search', search.value);
    history.replaceState(null, '', `?${address}`);
    refresh();
  }

  await load();
  const view = h('section', {}, title, h('div', { class: 'row' }, field('Find a team', search)), trouble, rows,
    h('div', { class: 'row' }, back, next, place), below);
  const timer = setInterval(() => view.isConnected ? document.hidden || refresh() : clearInterval(timer), 1000 * REFRESH_SECONDS);
  return view;
}
