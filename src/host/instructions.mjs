/** @import { Prompter } from './prompter.mjs' */
/** @import { Feature } from './types.js' */
/** @typedef {object} Instructions */

/**
 * @param {Prompter} _prompter
 * @returns {Feature | void}
 */
export function mountInstructions(_prompter) {}
