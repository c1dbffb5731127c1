// Instruction files as a source of items: runs the scans that the core asks for, and takes over from the host's loader.
import { presetOf, textOf } from '../adapter/session.mjs'
import { run, surroundings } from './scan.mjs'
import { isBuiltIn, muteBuiltIn } from './takeover.mjs'

/** @import { Discovery, FilesSituation } from '../../binding/index.js' */
/** @import { Agent } from '../adapter/dsh.js' */
/** @import { Prompter } from '../prompter.mjs' */
/** @import { Conversation } from '../step/conversation.mjs' */
/** @import { Cause, Feature } from '../types.js' */

/**
 * @param {Prompter} prompter
 * @returns {Feature}
 */
export function mountInstructions(prompter) {
  const { ctx, engine, native } = prompter
  /** @type {WeakMap<Conversation, Discovery>} */
  const discoveries = new WeakMap()
  /** By preset, for the configuration in force. */
  let listed = { config: prompter.config, answers: /** @type {Map<string | undefined, boolean>} */ (new Map()) }

  /** @param {Agent} agent */
  function isListed(agent) {
    const { config } = prompter
    if (config.instructions.presets.length === 0) return false
    if (listed.config !== config) listed = { config, answers: new Map() }
    const preset = presetOf(ctx, agent)
    if (!listed.answers.has(preset)) listed.answers.set(preset, native.loadsFiles(engine, preset))
    return listed.answers.get(preset) === true
  }

  // In a turn where we have failed, the built-in loader is back at work.
  const catchUp = muteBuiltIn(ctx, (agent) => isListed(agent) && !prompter.conversationOf(agent).failed)

  /**
   * @param {Conversation} conversation
   * @param {Cause} cause
   */
  async function load(conversation, cause) {
    const discovery = discoveries.get(conversation) ?? new native.Discovery(...surroundings())
    discoveries.set(conversation, discovery)
    const scan = discovery.plan(engine, conversation.native, cause === 'turn' || cause === 'report')
    if (scan) discovery.accept(await run(ctx, scan, conversation.agent))
    discovery.offer(conversation.native, cause === 'touch' ? undefined : situationOf(conversation))
  }

  /**
   * @param {Conversation} conversation
   * @returns {FilesSituation}
   */
  function situationOf({ agent, session }) {
    const builtIn = session.deriveMessages().filter(isBuiltIn).map((message) => ({
      text: textOf(message),
      changes: /** @type {any} */ (message.source).changes ?? [],
    }))
    return { preset: presetOf(ctx, agent) ?? null, builtIn }
  }

  return {
    refresh(conversation, cause) {
      if (isListed(conversation.agent)) return catchUp().then(() => load(conversation, cause))
      if (cause === 'report') return load(conversation, cause)
      if (discoveries.delete(conversation)) native.offerNoFiles(conversation.native)
      return undefined
    },
    admit({ agent }, messages) {
      // One may be waiting in the inbox from before we took over.
      return messages.some(isBuiltIn) && isListed(agent) ? messages.filter((message) => !isBuiltIn(message)) : messages
    },
  }
}
