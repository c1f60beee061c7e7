// What all views of a competition share: its title, its state, signing in, and the tabs.

import { accountPanel } from './account.js';
import { dataView } from './data.js';
import { leaderboardView } from './leaderboard.js';
import { allPages, fetchJson, tokenIn } from './lib/api.js';
import { address, h, remember, showPage, tabs } from './lib/dom.js';
import { complaint } from './lib/forms.js';
import { stateOf } from './lib/words.js';
import { overview } from './overview.js';
import { submissionsView } from './submissions.js';
import { Visit } from './visit.js';

const TITLES = { overview: 'Overview', data: 'Data', leaderboard: 'Leaderboard', submissions: 'My submissions' };

/** @type {Record<string, (visit: Visit) => Promise<Child>>} */
const VIEWS = {
  overview: async (visit) => overview(visit.competition, await (await visit.send('description')).text(),
    visit.own ? await allPages('changes', (page_token) => visit.fetchJson('changes', { query: { page_token } })) : []),
  data: dataView,
  leaderboard: (visit) => leaderboardView((query) => visit.fetchJson('leaderboard', { query, token: '' }), visit.own?.team),
  submissions: submissionsView,
};

/** @param {string} name */
export async function showCompetition(name) {
  const load = async () => (await fetchJson(`competitions/${encodeURIComponent(name)}`)).competition;
  const state = h('p', { id: 'state' });
  const visit = new Visit(await load(), draw);
  if (location.hash.startsWith('#hd_')) { // A teammate's link.
    visit.keyring.keep(tokenIn(location.hash), false);
    remember({});
  }
  const asked = address.get('view') ?? '';
  const view = Object.hasOwn(VIEWS, asked) ? asked : visit.competition.rules.description ? 'overview' : 'leaderboard';
  let drawn = '';

  // It changes whenever the views would have to offer something else.
  function showState() {
    const { phase, text } = stateOf(visit.competition);
    if (state.textContent !== text) state.textContent = text;
    state.className = `state ${phase}`;
    return `${phase} ${visit.competition.closed}`;
  }

  async function draw() {
    drawn = showState();
    await visit.loadTeam();
    const content = await VIEWS[view](visit).catch((error) => h('p', { role: 'alert' }, complaint(error)));
    showPage(visit.competition.rules.title || name, state, accountPanel(visit), tabs(name, TITLES, view), content);
  }

  await draw();
  setInterval(() => showState() !== drawn && draw(), 1000);
  setInterval(async () => { // The owner may move the deadline.
    if (!document.hidden) visit.competition = await load().catch(() => visit.competition);
  }, 30_000);
}
