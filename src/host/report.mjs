// A conversation's report, for `/prompter` and the inspector. It makes no model request and changes nothing.
import { Journal } from './adapter/journal.mjs'
import { firstFolderOf, isSubagent } from './adapter/session.mjs'
import { costText } from './cost.mjs'
import { doctor } from './doctor.mjs'
import { decode, encode } from './json.mjs'
import { scanSubfolders } from './subfolders.mjs'

/** @import { AgentState, HostFault, Json, Session } from '../binding/index.js' */
/** @import { Agent, Message, SessionEvent, SessionHeader } from './adapter/dsh.js' */
/** @import { Prompter } from './prompter.mjs' */

const USAGE = {
  en: 'Use /prompter, /prompter cost or /prompter doctor.',
  zh: '请使用 /prompter、/prompter cost 或 /prompter doctor。',
}

/** @param {Prompter} prompter */
export function mountReport(prompter) {
  prompter.offerCommand({
    name: 'prompter',
    description: 'Show the guidance that the model has in this conversation, and why',
    hint: '[cost | doctor]',
    async run(input, agent) {
      const word = input.trim().toLowerCase()
      if (word === '') return { ok: true, message: (await wholeReport(prompter, agent)).text }
      if (word === 'cost') return { ok: true, message: await costText(prompter, agent.id) }
      if (word !== 'doctor') return { ok: false, message: USAGE }
      await prompter.conversationOf(agent).probe()
      // A broken conversation is when the rest is needed most.
      const text = doctor(prompter, agent, await report(prompter, agent).catch(() => undefined))
      return { ok: true, message: { en: text, zh: text } }
    },
  })
}

/**
 * @param {Prompter} prompter
 * @param {Agent} agent
 */
export function report(prompter, agent) {
  return ask(prompter, agent, (core, state, faults) => decode(core.report(state, faults)))
}

/**
 * The same with the files in untouched subfolders, unless that is `refused`, and the text that `/prompter` prints.
 * @param {Prompter} prompter
 * @param {Agent} agent
 */
export function wholeReport(prompter, agent) {
  return ask(prompter, agent, async (core, state, faults) => {
    const { scan, refused } = await scanSubfolders(prompter, agent, core)
    return { ...decode(core.wholeReport(state, faults, scan, encode(refused))), refused }
  })
}

/**
 * The report of a conversation that has no live agent.
 * @param {Prompter} prompter
 * @param {{ header: SessionHeader, events: SessionEvent[], surface: Message[] }} log
 */
export function reportOfLog(prompter, { header, events, surface }) {
  const start = { subagent: isSubagent(header), cwd: firstFolderOf(prompter.ctx, header), inherited: 0 }
  const core = new prompter.native.Session(prompter.engine, encode(start))
  const journal = new Journal(header, prompter.knownTools, decode(core.watch()))
  core.observe(encode(journal.ofStoredLog(events, surface)))
  const json = core.report(encode('gone'), encode(prompter.faults()))
  core.release()
  return decode(json)
}

/**
 * Asks a copy of the Session, which has assembled as the next step would and has looked at all the files.
 * @template T
 * @param {Prompter} prompter
 * @param {Agent} agent
 * @param {(core: Session, state: Json<AgentState>, faults: Json<HostFault[]>) => T | Promise<T>} question
 */
export async function ask(prompter, agent, question) {
  const conversation = prompter.conversationOf(agent)
  prompter.sync()
  return conversation.askCopy({ report: { isIdle: agent.status === 'idle' } }, (copy) => {
    const faults = [conversation.fault ?? [], conversation.bootstrapFault ?? [], prompter.faults()].flat()
    return question(copy, encode(agent.status), encode(faults))
  })
}
