/** @import { Prompter } from './prompter.mjs' */
/** @import { Feature } from './types.js' */
/** @typedef {Function} TakeInventory */
/** @typedef {Function} ListPresets */

/**
 * @param {Prompter} _prompter
 * @returns {Feature | void}
 */
export function mountInventory(_prompter) {}
