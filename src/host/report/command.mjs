// `/prompter` and `/prompter doctor`.
import { messageOf } from '../warn.mjs'
import { doctor } from './doctor.mjs'
import { reportText } from './report.mjs'

/** @import { Command } from '../adapter/dsh.js' */
/** @import { Prompter } from '../prompter.mjs' */

/** @param {Prompter} prompter */
export function mountCommand(prompter) {
  /** @type {Command['handler']} */
  async function handler({ agent, rawInput }) {
    const word = rawInput.trim().toLowerCase()
    if (word !== '' && word !== 'doctor') return { kind: 'error', text: 'Use /prompter or /prompter doctor.' }
    try {
      return { kind: 'success', text: await (word ? doctor : reportText)(prompter, agent) }
    } catch (error) {
      return { kind: 'error', text: `The report could not be made: ${messageOf(error)}` }
    }
  }

  prompter.ctx.inject(['commands'], (ctx) => {
    const description = 'Show the guidance that the model has in this conversation, and why'
    ctx.commands.register({ name: 'prompter', description, input: { hint: '[doctor]' }, handler })
  })
}
