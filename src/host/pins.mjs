/** @import { Prompter } from './prompter.mjs' */
/** @import { Feature } from './types.js' */
/** @typedef {object} Pins */

/**
 * @param {Prompter} _prompter
 * @returns {Feature | void}
 */
export function mountPins(_prompter) {}
