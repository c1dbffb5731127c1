/** @import { Prompter } from './prompter.mjs' */
/** @import { Feature } from './types.js' */

/**
 * @param {Prompter} _prompter
 * @returns {Feature | void}
 */
export function mountWeb(_prompter) {}
