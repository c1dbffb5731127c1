// Roles: each agent sees only the sections, contexts and tools that are assigned to it.
import { presetOf } from '../adapter/session.mjs'
import { assemblesTools } from '../adapter/tools.mjs'
import { Role } from './role.mjs'

/** @import { Agent } from '../adapter/dsh.js' */
/** @import { Prompter } from '../prompter.mjs' */
/** @import { Feature } from '../types.js' */

/**
 * @param {Prompter} prompter
 * @returns {Feature}
 */
export function mountRoles(prompter) {
  const { ctx } = prompter
  /** @type {Map<Agent, Role>} */
  const roles = new Map()
  const host = { toolsRevision: 0, assemblesTools: true }

  /** @param {Agent} agent */
  function roleOf(agent) {
    let role = roles.get(agent)
    if (!role) roles.set(agent, (role = new Role(prompter, agent, host)))
    return role
  }

  /**
   * A tool has to be blocked before the host assembles the step, and `shape` comes after that.
   * @param {{ agent?: Agent }} event
   */
  function blockAhead({ agent }) {
    if (!agent || (prompter.config.roles.presets.length === 0 && !roles.get(agent)?.isCast)) return
    let conversation
    try {
      conversation = prompter.conversationOf(agent)
      if (prompter.active(agent)) roleOf(agent).update(conversation, presetOf(ctx, agent))
    } catch (error) {
      prompter.fail(conversation, error)
    }
  }

  // Should this fail, the first step's assembly gives the same answer.
  assemblesTools(ctx).then(
    (answer) => (host.assemblesTools = answer),
    () => {},
  )
  ctx.on('tools/change', () => void host.toolsRevision++)
  ctx.on('agent/inbox/claimed', blockAhead)
  ctx.on('tools/result', blockAhead)
  ctx.on('agent/disposed', ({ agent }) => void roles.delete(agent))
  ctx.effect(() => () => roles.forEach((role) => role.lift()))

  return {
    shaper(conversation) {
      const role = roleOf(conversation.agent)
      if (role.staysOut(conversation.preset)) return undefined
      return (assembly) => {
        host.assemblesTools = assembly.tools !== undefined
        return role.shape(conversation, assembly)
      }
    },
    // The list of skills is the `skill` tool's guidance, though the host sends it as a message.
    admit({ agent }, messages) {
      if (!roles.get(agent)?.hidesTool('skill')) return messages
      return messages.filter(({ source }) => source.kind !== 'skill-catalog')
    },
  }
}
