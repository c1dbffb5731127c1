// What the plugin needs of a host, and which of the host's later changes are present.
import { logsSystemPrompt } from './session.mjs'

/** @import { Context, Session } from './dsh.js' */

/** Formats have changed what a message's source may be, and a refused message takes the user's with it. */
const NEWEST_FORMAT = 4

/**
 * Whether each host has run a step through `agent/pre-step`, once it has run any.
 * @type {WeakMap<Context, boolean>}
 */
const hasPreStep = new WeakMap()

/**
 * @param {Context} ctx
 * @param {boolean} dispatched whether the step that is starting came through our `agent/pre-step` listener
 */
export function notePreStep({ root }, dispatched) {
  hasPreStep.set(root, dispatched || (hasPreStep.get(root) ?? false))
}

/**
 * What this host lacks. Without any one of these, guidance that left the system prompt might never arrive.
 * @param {Context} ctx
 * @param {Session} session
 * @returns {string[]}
 */
export function missingSeams(ctx, session) {
  const present = {
    [`a session format up to ${NEWEST_FORMAT}`]: session.header.version <= NEWEST_FORMAT,
    'a readable event log': typeof session.eventAt === 'function' || Array.isArray(session.events),
    'session.deriveMessages': typeof session.deriveMessages === 'function',
    'session.append': typeof session.append === 'function',
    'session.requestHeader': typeof session.requestHeader === 'function',
    'session.requestContext': typeof session.requestContext === 'function',
    'surface.replaceGeneration': typeof session.surface?.replaceGeneration === 'number',
    'the agent/pre-step event': hasPreStep.get(ctx.root) !== false,
  }
  return Object.entries(present).flatMap(([seam, found]) => (found ? [] : seam))
}

/** Services that a profile may lack, and what is off without each. */
const SERVICES = {
  agentPresets: 'only `*` matches in a `presets` list',
  tools: 'no pin tools, and roles hide no tool',
  approval: 'the model cannot ask to add a pin',
  fs: 'instruction files are read from the local disk',
  connection: 'no settings page or inspector',
}

/**
 * Each feature in which hosts differ, and how this one has it.
 * @param {Context} ctx
 * @param {Session} session
 * @returns {[feature: string, found: string][]}
 */
export function hostFeatures(ctx, session) {
  const connection = ctx.get('connection')
  const dispatched = hasPreStep.get(ctx.root)
  const features = {
    'session format': String(session.header.version),
    'event log': session.eventAt ? 'eventAt' : 'events',
    'system prompt': logsSystemPrompt(session) ? 'a message' : 'in the request header',
    'agent/pre-step': dispatched === undefined ? 'no step has run yet' : dispatched ? 'seen' : 'never dispatched',
    'working directory': ctx.get('workingDirectory') ? 'can move' : 'fixed',
    'tool presentation': ctx.get('tools')?.presentAs ? 'presentAs' : 'executor plugins',
    ...(connection && { 'web transport': connection.fetch ? 'fetch' : 'rpc' }),
  }
  const services = Object.entries(SERVICES).map(
    /** @returns {[string, string]} */
    ([name, without]) => [`service ${name}`, ctx.get(name) ? 'present' : `absent, so ${without}`],
  )
  return [...Object.entries(features), ...services]
}
