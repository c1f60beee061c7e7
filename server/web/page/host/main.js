// The host's page. Its address says which view to show.

import { sampleLink } from '../data.js';
import { leaderboardView } from '../leaderboard.js';
import { Refusal, tokenIn } from '../lib/api.js';
import { address, h, note, showPage, tabs } from '../lib/dom.js';
import { button, complaint, field, form } from '../lib/forms.js';
import { stateOf } from '../lib/words.js';
import { overview } from '../overview.js';
import { call, keyring, listAll, post } from './calls.js';
import { showCreate } from './create.js';
import { filesView } from './files.js';
import { showBenchmark, showHome } from './home.js';
import { rescoreView } from './rescore.js';
import { resultsView } from './results.js';
import { hostRunsView } from './runs.js';
import { settingsView } from './settings.js';
import { teamsView } from './teams.js';

const TITLES = {
  overview: 'Overview', settings: 'Settings', files: 'Files', runs: 'Runs', teams: 'Teams', leaderboard: 'Leaderboard',
  rescore: 'Rescore', results: 'Results',
};

/** @type {Record<string, (competition: Competition) => Promise<Child>>} */
const VIEWS = {
  overview: async (competition) => {
    const { name, rules: { description, join_code } } = competition;
    return [
      h('p', {}, join_code ? ['Teams join on the public page, with the code ', h('code', {}, join_code), '.']
        : 'Nobody can join by themselves. Set a join code in the settings, or add the teams.'),
      sampleLink((page_token) => call('GetSampleSubmission', { competition: name, page_token })),
      overview(competition, await (await post('PreviewDescription', { description })).text(),
        await listAll('ListChanges', 'changes', { competition: name }))];
  },
  settings: settingsView,
  files: filesView,
  runs: hostRunsView,
  teams: teamsView,
  leaderboard: ({ name }) => leaderboardView((query) => call('GetLeaderboard', { competition: name, ...query })),
  rescore: rescoreView,
  results: resultsView,
};

/** @param {string} name */
async function showCompetition(name) {
  const { competition } = await call('GetCompetition', { competition: name });
  const asked = address.get('view') ?? '';
  const view = Object.hasOwn(VIEWS, asked) ? asked : 'overview';
  const { phase, text } = stateOf(competition);
  showPage(competition.rules.title || name, h('p', { id: 'state', class: `state ${phase}` }, text),
    tabs(name, TITLES, view), await VIEWS[view](competition));
}

function showSignIn() {
  const pasted = h('input', { type: 'password', required: true, autocomplete: 'off' });
  showPage('Sign in', note('The owner’s token is in the file owner.token, in the server’s state folder. Only this tab keeps it.'),
    form(field('The owner’s token', pasted), 'Sign in', async () => {
      keyring.keep(tokenIn(pasted.value), false);
      await call('ListCompetitions').catch((error) => {
        keyring.forget();
        throw [401, 403].includes(error.status) ? new Refusal('That is not the owner’s token.') : error;
      });
      location.reload();
    }));
}

async function start() {
  if (!keyring.token) return showSignIn();
  const header = document.getElementsByTagName('header')[0];
  header.className = 'row';
  header.append(button('Sign out', async () => {
    keyring.forget();
    location.reload();
  }, 'link'));
  const [competition, benchmark] = [address.get('competition'), address.get('benchmark')];
  if (competition) return showCompetition(competition);
  if (benchmark) return showBenchmark(benchmark);
  return address.get('view') === 'create' ? showCreate() : showHome();
}

start().catch((error) => showPage('This page cannot be shown', h('p', { role: 'alert' }, complaint(error))));
