// A team's own view: sending a file, and choosing the final submissions.

import { teamsSampleLink } from './data.js';
import { alsoColumns } from './leaderboard.js';
import { latest, randomHex, Refusal } from './lib/api.js';
import { h, named, note, save, section, show, table, tag } from './lib/dom.js';
import { count, interval, moment, noisyScore, score, when } from './lib/format.js';
import { button, cautions, complaint, field, form, picked, statusLine } from './lib/forms.js';
import { bounded, defaultFinals, metricWords, stateOf } from './lib/words.js';
import { runsView } from './runs.js';

/** @typedef {import('./visit.js').Visit} Visit */

/** @param {Submission} submission @param {number} [step] */
export function scoreCell({ state, error, no_improvement, late, stale, noise, score: value }, step) {
  if (state === 'SUBMISSION_STATE_PENDING') return 'being scored';
  if (state === 'SUBMISSION_STATE_FAILED') return h('div', { class: 'status error' }, `Not scored. ${error}`);
  return [no_improvement ? 'not clearly better' : noisyScore(value, noise, step), late && tag('late'), stale && tag('old solution')];
}

/** @param {Submission} submission @param {Competition} competition @param {boolean} isOld */
function outcome(submission, competition, isOld) {
  const { number, noise, late } = submission;
  const value = bounded(competition, noisyScore(submission.score, noise, competition.rules.step));
  if (submission.state === 'SUBMISSION_STATE_PENDING') return `Submission ${number} has arrived, and waits to be scored.`;
  if (submission.no_improvement) {
    return isOld ? `Submission ${number} was not clearly better than your best at the time.`
      : `Submission ${number} is not clearly better than your best, so your score stays at ${value}.`;
  }
  return `Submission ${number} scores ${noise ? 'about ' : ''}${value}.${late ? ' It is late, and so is not ranked.' : ''}`;
}

/** What a noisy score does and does not say. @param {Submission} submission @param {Competition} competition @param {Submission[]} all */
function aboutTheNoise(submission, { higher_is_better }, all) {
  const { noise, number } = submission;
  const last = all.filter((each) => Number(each.number) < Number(number) && each.noise > 0 && !each.stale).at(-1);
  const gain = last ? (submission.score - last.score) * (higher_is_better ? 1 : -1) / Math.hypot(noise, last.noise) : 0;
  const verdict = Math.abs(gain) < 1.96 ? 'The noise hides whether it is better than' : `It is likely ${gain > 0 ? 'better' : 'worse'} than`;
  return note(`Noise was added, which 19 times in 20 moves a score by less than ${score(1.96 * noise, 2)}. `,
    submission.lower !== undefined && `With the luck of the rows as well, its interval is ${interval(submission)}. `,
    last && `${verdict} submission ${last.number}. `,
    'The leaderboard takes your best score, and marks it down for the luck of having had several tries.');
}

/** @param {Visit} visit @param {() => Promise<unknown>} refresh @param {() => Submission[]} sent */
function uploadForm(visit, refresh, sent) {
  let request_id = ''; // It stays until a reply comes, so that sending again cannot be charged twice.
  const file = h('input', { type: 'file', required: true, onchange: () => { request_id = ''; } });
  const description = h('input', { maxlength: 160 });
  return form([field('Your predictions', file), field('Description (optional)', description)], 'Submit', async () => {
    const body = await picked(file);
    request_id ||= `page-${randomHex(32)}`;
    const query = { file_name: body.name, description: description.value, request_id };
    try {
      const { submission, replayed, warnings } = await visit.fetchJson('submissions', { method: 'POST', query, body, repeatable: true });
      file.value = description.value = '';
      refresh();
      const isOld = replayed && submission.request_id !== request_id;
      return [isOld && 'You have sent these predictions before, so this was free. ',
        h('strong', {}, outcome(submission, visit.competition, isOld)),
        submission.noise > 0 && aboutTheNoise(submission, visit.competition, sent()), cautions(warnings)];
    } catch (error) {
      if (!(error instanceof Refusal) || error.status !== 400) throw error;
      file.value = ''; // A browser would not send the mended file under the old choice.
      return [complaint(error), '\nMend the file, and pick it again.', teamsSampleLink(visit)];
    }
  }, '', visit.uploadStatus);
}

/** @param {Allowance} allowance */
function allowanceInWords({ submissions_left, daily_left, daily_reset_time }) {
  const today = daily_reset_time ? ` You can send ${daily_left} more today, and a new day starts on ${moment(daily_reset_time)}.` : '';
  return `Your team has ${count(submissions_left, 'submission')} left.${submissions_left === '0' ? '' : today}`;
}

/** @param {Visit} visit */
export async function submissionsView(visit) {
  if (!visit.own) return section('My submissions', note('Join or sign in to submit your predictions.'));
  const { competition } = visit;
  const { phase } = stateOf(competition);
  const [left, list, stale] = [note(), h('div'), statusLine()];
  /** What was last said beside each box. @type {Map<string, HTMLElement>} */
  const feedback = new Map();
  let [own, shown, saving] = [visit.own, '', Promise.resolve()];

  /** @param {string} number @param {boolean} wanted */
  async function choose(number, wanted) {
    const before = own.submissions.filter((each) => each.chosen).map((each) => each.number);
    const numbers = [...before.filter((each) => each !== number), ...wanted ? [number] : []];
    const body = JSON.stringify({ numbers, previous: { numbers: before } });
    const said = await visit.fetchJson('finals', { method: 'PUT', body, repeatable: true }).then(() => 'Saved.', complaint);
    shown = '';
    await refresh();
    for (const [each, line] of feedback) show(line, each === number && said);
  }

  /** The final submission that gave the team its rank. */
  const counted = () => own.submissions.filter((each) => each.is_final && each.private_score !== undefined)
    .sort((a, b) => (Number(b.private_score) - Number(a.private_score)) * (competition.higher_is_better ? 1 : -1)).at(0);

  /** @param {Submission} submission */
  function finalCell({ number, chosen, is_final, late, state }) {
    if (late || state === 'SUBMISSION_STATE_FAILED') return '';
    if (!feedback.has(number)) feedback.set(number, statusLine());
    const box = h('input', {
      type: 'checkbox', id: `final-${number}`, checked: chosen, disabled: phase === 'over' || own.disqualified !== '',
      'aria-label': `Choose submission ${number} as final`,
      onchange: () => { saving = saving.then(choose.bind(null, number, box.checked)); },
    });
    return [competition.closed ? number === counted()?.number && tag('counted') : is_final && tag('counts'), ' ', box, feedback.get(number)];
  }

  /** @param {Submission} submission */
  function fileCell({ file, file_name, number, description }) {
    const download = async () => save(file_name || `${number}.csv`, await (await visit.send('file', { query: { submission: number } })).blob());
    return [file ? button(named(file_name || 'The file'), download, 'link') : h('div', {}, named(file_name)), h('small', {}, named(description))];
  }

  function draw() {
    if (shown === (shown = JSON.stringify(own))) return;
    const finals = own.submissions.filter((each) => each.is_final).map((each) => each.number);
    show(left, allowanceInWords(own.allowance));
    show(list, own.submissions.length === 0 ? note('Your team has not submitted yet.') : [
      h('p', {}, counted() ? `Submission ${counted()?.number} gave your final score. `
        : finals.length > 0 && `The final ranking takes ${finals.length > 1 ? 'the best of submissions' : 'submission'} ` +
        `${new Intl.ListFormat('en').format(finals)}. `,
      phase !== 'over' && !own.disqualified &&
        `Tick up to ${competition.rules.max_finals}. The places that you leave are filled ${defaultFinals(competition)}.`),
      table('Your submissions', [
        ['No.', (s) => s.number, 'narrow'],
        ['File', fileCell, 'text'],
        [bounded(competition, `Public ${metricWords(competition.rules.metric)[0]}`),
          (s) => scoreCell(s, competition.rules.step), competition.closed ? 'minor kept' : 'main'],
        own.submissions.some((s) => s.lower !== undefined) && ['Interval', interval, 'minor kept'],
        ...alsoColumns(competition),
        competition.closed && ['Final score', (s) => score(s.private_score), 'main'],
        ['Time', (s) => when(s.time), 'minor'],
        ['Final', finalCell],
      ], [...own.submissions].reverse())]);
  }

  const load = latest(() => visit.fetchJson('submissions'), (reply) => {
    own = reply;
    show(stale);
    draw();
  });
  const refresh = () => load().catch(() => show(stale, note('The list below could not be refreshed, so it is out of date. It will be tried again.')));

  draw();
  const takesFiles = !own.disqualified && (phase === 'open' || (phase === 'over' && competition.rules.late_submissions));
  const view = h('div', {},
    competition.features ? await runsView(visit, takesFiles, refresh)
      : takesFiles ? section(phase === 'open' ? 'Submit' : 'Submit late', left, uploadForm(visit, refresh, () => own.submissions), teamsSampleLink(visit))
        : visit.uploadStatus,
    section('My submissions', stale, list));
  let ticks = 0;
  const timer = setInterval(() => {
    if (!view.isConnected) return clearInterval(timer);
    const newDay = Date.parse(own.allowance.daily_reset_time ?? '') <= Date.now();
    const isDue = ++ticks % 3 === 0 && !document.hidden; // A teammate may have sent a file.
    if (newDay || isDue || stale.hasChildNodes() || own.submissions.some((each) => each.state === 'SUBMISSION_STATE_PENDING')) refresh();
  }, 3000);
  return view;
}
