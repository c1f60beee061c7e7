// Numbers and times as people write them.

/** As in 0.75000 and 154,293. @param {number | undefined} value */
export function score(value, digits = 5) {
  if (value === undefined) return '';
  const size = Math.abs(value);
  if (size >= 1e15 || (size > 0 && size < 1e-9)) return value.toExponential(digits - 1).replace(/e\+?/, ' × 10^');
  return value.toLocaleString('en', size >= 10 ** (digits - 1)
    ? { maximumFractionDigits: 0 }
    : { minimumSignificantDigits: digits, maximumSignificantDigits: digits });
}

/** With no more digits than its noise, or the step that it was rounded to, supports.
 * @param {number} value @param {number} noise @param {number} [step] */
export function noisyScore(value, noise, step) {
  if (!noise && !step) return score(value);
  const ofStep = step?.toLocaleString('en', { maximumFractionDigits: 15 }).split('.')[1]?.length ?? 0;
  const decimals = noise ? Math.min(Math.max(Math.ceil(-Math.log10(noise / 2)), 0), 15) : ofStep;
  return value.toLocaleString('en', { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
}

/** Rounded outwards, so that it still holds. @param {Interval} ends */
export function interval({ lower, upper }) {
  if (lower === undefined || upper === undefined) return 'none';
  /** @param {number} value @param {(x: number) => number} round */
  const end = (value, round) => {
    const unit = 10 ** (Math.floor(Math.log10(Math.abs(value) || 1)) - 3);
    return score(round(value / unit) * unit, 4);
  };
  return `${end(lower, Math.floor)} to ${end(upper, Math.ceil)}`;
}

/** @param {string | number} number */
export const whole = (number) => Number(number).toLocaleString('en');

/** As in "1 team" and "2,000 teams". @param {string | number} number @param {string} noun */
export const count = (number, noun) => `${whole(number)} ${noun}${Number(number) === 1 ? '' : 's'}`;

/** @param {{highest_rank: string, lowest_rank: string}} entry */
export const ranks = (entry) => entry.highest_rank === entry.lowest_rank ? '' : `${entry.highest_rank} to ${entry.lowest_rank}`;

/** @param {string} size */
export function bytes(size) {
  const power = Math.min(Math.floor(Math.log10(Number(size) || 1) / 3), 3);
  return `${Number((Number(size) / 1000 ** power).toPrecision(3))} ${['bytes', 'kB', 'MB', 'GB'][power]}`;
}

/** In the reader's own time zone. @param {string | number} time */
export const when = (time) => new Date(time).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' });

/** The same with the zone's name, for a time that matters. @param {string | number} time */
export const moment = (time) => new Date(time).toLocaleString([], {
  weekday: 'short', year: 'numeric', month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit', timeZoneName: 'short',
});

/** Its last minute, where it is at midnight, which would read as a day too many. @param {string} deadline */
export const lastMoment = (deadline) => moment(Date.parse(deadline) - Number(new Date(deadline).toTimeString().startsWith('00:00:00')));

/** As in "2 days and 3 hours". @param {string} time */
export function timeUntil(time) {
  const minutes = Math.floor((Date.parse(time) - Date.now()) / 60_000);
  if (minutes < 1) return 'less than a minute';
  if (minutes < 60) return count(minutes, 'minute');
  const hours = Math.floor(minutes / 60);
  if (hours < 24) return `${count(hours, 'hour')} and ${count(minutes % 60, 'minute')}`;
  return `${count(Math.floor(hours / 24), 'day')} and ${count(hours % 24, 'hour')}`;
}
