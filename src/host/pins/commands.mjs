// `/pin`, `/unpin` and `/pins`.

/** @import { PinOutcome } from '../../binding/index.js' */
/** @import { Command, CommandResult } from '../adapter/dsh.js' */
/** @import { Pins } from './store.mjs' */

/**
 * @param {Pins} pins
 * @returns {Command[]}
 */
export function pinCommands(pins) {
  return [
    {
      name: 'pin',
      description: 'Pin a note for every conversation',
      input: { hint: '<text>' },
      handler: ({ rawInput }) => pins.add(rawInput, 'user').then(answer),
    },
    {
      name: 'unpin',
      description: 'Remove a pin',
      input: { hint: '<id>' },
      handler: ({ rawInput }) => pins.remove(rawInput).then(answer),
    },
    {
      name: 'pins',
      description: 'List the pins, and which of them are sent',
      handler: async () => ({ kind: 'success', text: (await pins.read()).listingText() }),
    },
  ]
}

/**
 * @param {PinOutcome} outcome
 * @returns {CommandResult}
 */
function answer({ ok, message }) {
  return { kind: ok ? 'success' : 'error', text: message.en }
}
