// Talking to the server.

export class Refusal extends Error {
  /** @param {string} message @param {number} status It is 0 if no reply came. @param {string} reason */
  constructor(message, status = 0, reason = '') {
    super(message);
    this.status = status;
    this.reason = reason;
  }
}

/** @param {number} seconds */
export const pause = (seconds) => new Promise((resume) => setTimeout(resume, 1000 * seconds));

/**
 * It tries again when the server says to wait. If a repeat can do no harm, it also does so a few
 * times when the server is down.
 * @param {string} path
 * @param {{method?: string, query?: Record<string, string>, body?: Blob | string, token?: string, repeatable?: boolean}} options
 */
export async function send(path, { method = 'GET', query = {}, body, token, repeatable = method === 'GET' } = {}) {
  const headers = { 'Holdout-Terms': 'marked', ...token ? { Authorization: `Bearer ${token}` } : {} };
  for (let attempt = 1; ; ++attempt) {
    const response = await fetch(`api/v1/${path}?${new URLSearchParams(query)}`, { method, headers, body }).catch(() => null);
    if (response?.ok) return response;
    const asked = Number(response?.headers.get('Retry-After'));
    const isDown = !response || [502, 503, 504].includes(response.status);
    if (asked ? attempt < 20 : isDown && repeatable && attempt < 3) {
      await pause((asked || attempt / 2) * (1 + Math.random()));
    } else if (response) {
      const text = response.headers.has('Holdout-Reason') ? await response.text() : `The server replied with error ${response.status}.`;
      throw new Refusal(text, response.status, response.headers.get('Holdout-Reason') ?? '');
    } else {
      throw new Refusal('The server cannot be reached. Check your connection, and try again.');
    }
  }
}

/** @type {(...request: Parameters<typeof send>) => Promise<any>} */
export const fetchJson = async (path, options) => (await send(path, options)).json();

/**
 * One field of every page of a reply, joined.
 * @param {string} field @param {(page_token: string) => Promise<any>} fetchPage @returns {Promise<any[]>}
 */
export async function allPages(field, fetchPage) {
  const pages = [await fetchPage('')];
  while (pages[pages.length - 1].next_page_token) pages.push(await fetchPage(pages[pages.length - 1].next_page_token));
  return pages.flatMap((page) => page[field]);
}

/** A token is kept for this tab, or on request for this browser. */
export class Keyring {
  /** @param {string} key */
  constructor(key) {
    this.key = key;
  }

  get token() {
    return sessionStorage.getItem(this.key) ?? localStorage.getItem(this.key) ?? '';
  }

  /** @param {string} token @param {boolean} lasting */
  keep(token, lasting) {
    this.forget();
    (lasting ? localStorage : sessionStorage).setItem(this.key, token);
  }

  forget() {
    sessionStorage.removeItem(this.key);
    localStorage.removeItem(this.key);
  }
}

/** Without the quotes and spaces that come along from a message. @param {string} pasted */
export const tokenIn = (pasted) => /hd_\w+/.exec(pasted)?.[0] ?? 'none';

/**
 * Passes a reply to `use` only if no later request has been made, so that a slow one never overwrites a newer one.
 * @template Reply
 * @param {() => Promise<Reply>} request @param {(reply: Reply) => unknown} use
 */
export function latest(request, use) {
  let asked = 0;
  return async () => {
    const turn = ++asked;
    const reply = await request();
    if (turn === asked) use(reply);
  };
}

/** So many hexadecimal digits. @param {number} digits */
export const randomHex = (digits) => [...crypto.getRandomValues(new Uint8Array(digits))].map((byte) => (byte % 16).toString(16)).join('');
