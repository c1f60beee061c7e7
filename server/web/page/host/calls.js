// The owner's requests. Each is the RPC of its name, in JSON.

import { allPages, Keyring, send } from '../lib/api.js';
import { save } from '../lib/dom.js';

export const keyring = new Keyring('owner');

/** @param {string} method @param {Fields} request */
export const post = (method, request = {}) => send(`host/${method}`, {
  method: 'POST', body: JSON.stringify(request), token: keyring.token, repeatable: /^(Get|List|Read|Rescore)/.test(method),
});

/** @param {string} method @param {Fields} request */
export const call = async (method, request = {}) => (await post(method, request)).json();

/** @param {string} method @param {string} field @param {Fields} request */
export const listAll = (method, field, request = {}) => allPages(field, (page_token) => call(method, { ...request, page_token }));

/** @param {string} method @param {Fields} request @param {File} body @param {string} id_column */
export const upload = async (method, request, body, id_column = '') => (await send(`host/${method}`, {
  method: 'POST', query: { request: JSON.stringify(request), file_name: body.name, id_column }, body, token: keyring.token,
})).json();

/** @param {string} name @param {string} method @param {Fields} request */
export const download = async (name, method, request) => save(name, await (await post(method, request)).blob());

/** As a proto's bytes are in JSON. @param {Blob} file @returns {Promise<string>} */
export const inBase64 = (file) => new Promise((resolve, reject) => {
  const reader = new FileReader();
  reader.onload = () => resolve(String(reader.result).replace(/^.*,/, ''));
  reader.onerror = () => reject(reader.error);
  reader.readAsDataURL(file);
});
