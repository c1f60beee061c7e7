// The owner's page. Its address says which view to show.

import { sampleLink } from '../data.js';
import { leaderboardView } from '../leaderboard.js';
import { Refusal, tokenIn } from '../lib/api.js';
import { address, h, linkTo, note, show, showPage, showTitle, tabs } from '../lib/dom.js';
import { button, complaint, copyButton, field, form } from '../lib/forms.js';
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

/** @param {string} competition */
async function addressForTeams(competition) {
  const page = await (await fetch('host/public-url')).text();
  if (!page) return note('This server has no page for teams. Start it with --http to give them one.');
  const url = new URL(linkTo({ competition }), page);
  if (['0.0.0.0', '[::]'].includes(url.hostname)) url.hostname = location.hostname;
  const isLocal = ['localhost', '127.0.0.1', '[::1]'].includes(url.hostname);
  return [h('p', {}, 'Give the teams this address: ', h('a', { href: url.href }, url.href)), copyButton('Copy the address', url.href),
    isLocal && note('From another computer, it needs the server’s own name in place of ', url.hostname, '.')];
}

/** @type {Record<string, (competition: Competition, changed: (now: Competition) => void) => Promise<Child>>} */
const VIEWS = {
  overview: async (competition) => {
    const { name, rules: { description, join_code } } = competition;
    return [
      await addressForTeams(name),
      h('p', {}, join_code ? ['Teams join with the code ', h('code', {}, join_code), '.']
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
  const state = h('p', { id: 'state' });
  /** @param {Competition} now */
  function showHeading(now) {
    const { phase, text } = stateOf(now);
    show(state, text).className = `state ${phase}`;
    showTitle(now.rules.title || name);
  }
  showPage(name, state, tabs(name, TITLES, view), await VIEWS[view](competition, showHeading));
  showHeading(competition);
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
