// The files to download.

import { allPages } from './lib/api.js';
import { named, note, save, section, table } from './lib/dom.js';
import { bytes } from './lib/format.js';
import { button } from './lib/forms.js';
import { stateOf } from './lib/words.js';
import { sampleFeaturesLink } from './runs.js';

/** @param {(page_token: string) => Promise<unknown>} fetchPage */
export const sampleLink = (fetchPage) => button('Download a sample submission', async () => {
  save('sample_submission.csv', new Blob(await allPages('csv', fetchPage)));
}, 'link');

/** @param {import('./visit.js').Visit} visit */
export const teamsSampleLink = (visit) => sampleLink((page_token) => visit.fetchJson('sample', { query: { page_token } }));

/** @param {import('./visit.js').Visit} visit */
export async function dataView(visit) {
  const { files } = visit.competition;
  const early = stateOf(visit.competition).phase === 'early';
  /** @param {string} name */
  const link = (name) => button(named(name), async () => save(name, await (await visit.send('file', { query: { name } })).blob()), 'link');
  return section('Data',
    !visit.own && note('Join or sign in to download the files.'),
    early && note('The files can be downloaded once the competition starts.'),
    files.length === 0 ? note('The owner has put no data file here.') : table('Data files', [
      ['File', (file) => visit.own && !early ? link(file.name) : named(file.name), 'text'],
      ['Size', (file) => bytes(file.size)]], files),
    visit.own && [teamsSampleLink(visit), visit.competition.features && sampleFeaturesLink(visit)]);
}
