// Pins as a feature: offers them to each conversation, and gives each agent its tool and its section.
import { isSubagent, lastSystemPrompt } from '../adapter/session.mjs'
import { filterTools } from '../adapter/tools.mjs'
import { isMounted } from '../conflicts.mjs'
import { messageOf, warn } from '../warn.mjs'
import { pinCommands } from './commands.mjs'
import { hadTool, pinTool, TOOL, unlessComplete } from './tool.mjs'

/** @import { Agent, Assembly, Dispose } from '../adapter/dsh.js' */
/** @import { Prompter } from '../prompter.mjs' */
/** @import { Conversation } from '../step/conversation.mjs' */
/** @import { Feature } from '../types.js' */
/** @import { Pins } from './store.mjs' */

/**
 * What pins add to an agent's cached prefix. It is settled at the agent's first step, whatever the settings say later.
 * @typedef {object} Terms
 * @property {boolean} tool
 * @property {number | undefined} order of the slot for the section, if the agent has one
 */

const SECTION = 'pinboard'
/** The host does not rescan a variable's value, so braces in a pin arrive as typed. */
const VARIABLE = 'prompter_pins'

/**
 * @param {Prompter} prompter
 * @param {Pins} pins
 * @returns {Feature}
 */
export function mountPins(prompter, pins) {
  const { ctx, native, engine } = prompter
  // It has the same names and sends the same file, so pins are left to it until the user removes it.
  if (isMounted(ctx, 'dsh-plugin-pinboard')) return {}

  /** @type {Map<string, Terms & { undo: Dispose[] }>} */
  const settled = new Map()
  /** @type {WeakMap<Conversation, string | null>} */
  const sectionTexts = new WeakMap()
  let toolIsOurs = false

  /**
   * A subagent takes its parent's terms, and so shares its cached prefix.
   * @param {Agent} agent
   * @returns {Terms}
   */
  function termsFor({ id, session }) {
    const { parentSession = id } = /** @type {{ parentSession?: string }} */ (session.header)
    const known = settled.get(id) ?? (isSubagent(session.header) ? settled.get(parentSession) : undefined)
    if (known) return known
    const { enabled, pins } = prompter.config
    const slot = native.wantsPinSection(engine, lastSystemPrompt(session))
    return { tool: hadTool(session) ?? (enabled && pins.enabled), order: slot ? pins.order : undefined }
  }

  /** @param {Agent} agent */
  function settle(agent) {
    const { tool, order } = termsFor(agent)
    /** @type {Dispose[]} */
    const undo = []
    settled.set(agent.id, { tool, order, undo })
    if (toolIsOurs && !tool) undo.push(agent.ctx.get('tools').restrict({ deny: [TOOL] }))
    if (order !== undefined) undo.push(agent.ctx.systemPrompt.section({ name: SECTION, order, text: '' }))
  }

  /** @param {string} id */
  function release(id) {
    for (const dispose of settled.get(id)?.undo ?? []) dispose()
    settled.delete(id)
  }

  ctx.inject(['commands'], ({ commands }) => {
    for (const command of pinCommands(pins)) attempt(`offer /${command.name}`, () => commands.register(command))
  })
  ctx.inject(['tools'], (ctx) => {
    const when = unlessComplete(prompter)
    toolIsOurs = attempt(`offer ${TOOL}`, () => ctx.get('tools').register(pinTool(prompter, pins), { when }))
  })
  ctx.on('agent/inbox/claimed', ({ agent }) => {
    if (!settled.has(agent.id)) attempt('prepare an agent for pins', () => settle(agent))
  })
  ctx.on('agent/disposed', ({ agent }) => release(agent.id))
  ctx.effect(() => () => [...settled.keys()].forEach(release))

  return {
    async refresh(conversation, cause) {
      if (cause === 'touch' || cause === 'surface') return
      const snapshot = await pins.read()
      const slot = !conversation.complete && termsFor(conversation.agent).order !== undefined
      const last = slot ? lastSystemPrompt(conversation.session) : undefined
      sectionTexts.set(conversation, snapshot.offer(conversation.native, slot, last))
    },
    shaper(conversation) {
      if (conversation.complete) return (assembly) => filterTools(assembly, (tool) => !toolIsOurs || tool.name !== TOOL)
      const text = sectionTexts.get(conversation)
      return text ? (assembly) => withSection(assembly, text, prompter.config.pins.order) : undefined
    },
  }
}

/**
 * Fills the slot. There is none yet when a report is made before the first step.
 * @param {Assembly} assembly
 * @param {string} text
 * @param {number} order
 * @returns {Assembly}
 */
function withSection({ sections, variables, ...rest }, text, order) {
  const found = sections.findIndex((section) => section.name === SECTION)
  const filled = { order, ...sections[found], name: SECTION, text: `{{${VARIABLE}}}` }
  return {
    ...rest,
    sections: found < 0 ? [...sections, filled] : sections.with(found, filled),
    variables: { ...variables, [VARIABLE]: text },
  }
}

/**
 * Another plugin may hold one of our names. That costs the one registration, and not the boot or the turn.
 * @param {string} aim
 * @param {() => unknown} register
 */
function attempt(aim, register) {
  try {
    register()
    return true
  } catch (error) {
    warn(`cannot ${aim}: ${messageOf(error)}`)
    return false
  }
}
