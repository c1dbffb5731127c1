// `/rule`.
import { randomUUID } from 'node:crypto'
import { toMessage } from './adapter/session.mjs'
import { decode } from './json.mjs'
import { ask } from './report.mjs'
import { scanSubfolders } from './subfolders.mjs'

/** @import { Outgoing } from '../binding/index.js' */
/** @import { Agent } from './adapter/dsh.js' */
/** @import { Prompter } from './prompter.mjs' */

/** @param {Prompter} prompter */
export function mountRuleCommand(prompter) {
  prompter.offerCommand({
    name: 'rule',
    description: 'Bring a manual rule into this conversation, list them, or have the model write one',
    hint: '[name | --new <text>]',
    async run(input, agent) {
      const answer = await ask(prompter, agent, async (core) => {
        const known = decode(core.answerRule(input))
        if (known.kind !== 'unknown') return known
        const { scan } = await scanSubfolders(prompter, agent, core)
        return { ...known, message: decode(core.lookInSubfolders(input, scan)) ?? known.message }
      })
      if (answer.kind === 'write') startTurn(agent, answer.instructions, answer.request[prompter.language])
      return { ok: answer.kind !== 'refused' && answer.kind !== 'unknown', message: answer.message }
    },
  })
}

/**
 * The request is the user's, so that their prompts apply to the turn. The instructions are ours, so that the examples
 * in them match no keyword.
 * @param {Agent} agent
 * @param {Outgoing} instructions
 * @param {string} request
 */
function startTurn(agent, instructions, request) {
  agent.inbox.append('next-step', toMessage(agent.session.header, instructions))
  const content = [{ type: 'text', text: request }]
  const message = { id: randomUUID(), role: 'user', content, source: { kind: 'user' } }
  // A running turn takes the instructions with its next step, so the request must not wait for another.
  if (agent.status === 'running') agent.steer(message)
  else agent.followup(message)
}
