// Gathers what the core needs for a conversation's report. It makes no model request.
import { assembleFor } from '../adapter/assembly.mjs'
import { isSubagent } from '../adapter/session.mjs'
import { Journal } from '../step/journal.mjs'

/** @import { Circumstances, Report } from '../../binding/index.js' */
/** @import { Agent, Message, SessionEvent, SessionHeader } from '../adapter/dsh.js' */
/** @import { Prompter } from '../prompter.mjs' */

const BOOTSTRAPPING = {
  subject: 'bootstrap',
  reason: { en: 'Its turn is running. Guidance is sent when it ends.', zh: '预热轮次正在运行，结束后才会发送指引。' },
}

/**
 * @param {Prompter} prompter
 * @param {Agent} agent
 * @returns {Promise<Report>}
 */
export async function report(prompter, agent) {
  const { native, circumstances } = await prepare(prompter, agent)
  return JSON.parse(native.reportJson(prompter.engine, circumstances))
}

/**
 * The same report as text.
 * @param {Prompter} prompter
 * @param {Agent} agent
 */
export async function reportText(prompter, agent) {
  const { native, circumstances } = await prepare(prompter, agent)
  return native.reportText(prompter.engine, circumstances)
}

/**
 * The report of a conversation that has no live agent.
 * @param {Prompter} prompter
 * @param {SessionHeader} header
 * @param {readonly SessionEvent[]} events its whole log
 * @param {readonly Message[]} surface its visible messages
 * @returns {Report}
 */
export function reportOfLog(prompter, header, events, surface) {
  const journal = new Journal(new Set())
  journal.read(events)
  const native = new prompter.native.Conversation(prompter.engine, isSubagent(header), header.cwd ?? '.')
  journal.flush(native, surface)
  const json = native.reportJson(prompter.engine, { told: journal.told, agent: 'gone', problems: prompter.problems() })
  native.release()
  return JSON.parse(json)
}

/**
 * Assembles as the next step would, so that every source has made its offer.
 * @param {Prompter} prompter
 * @param {Agent} agent
 */
async function prepare(prompter, agent) {
  const conversation = prompter.conversationOf(agent)
  if (prompter.active(agent)) {
    conversation.mark('report')
    await assembleFor(prompter.ctx, agent)
  }
  const problems = [...(conversation.suspended ? [BOOTSTRAPPING] : []), ...prompter.problems()]
  /** @type {Circumstances} */
  const circumstances = { told: conversation.journal.told, agent: agent.status, problems }
  return { native: conversation.native, circumstances }
}
