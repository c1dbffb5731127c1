// How each version of the host lists, hides and blocks an agent's tools.
import { eventsOf } from './session.mjs'

/** @import { Agent, Assembly, Context, Dispose, Events, Fiber, Session, SessionEvent, ToolSchema } from './dsh.js' */

/** Under the `code` preset this is the only tool in a request, and the others are in the `tools:sdk` section. */
export const RUN_CODE = 'run_code'

/**
 * The tools that an agent, or a preset's scope, can call.
 * @param {Context} ctx
 * @param {unknown} scope
 * @returns {ToolSchema[]}
 */
export function schemasOf(ctx, scope) {
  return ctx.get('tools').schemas(scope)
}

/**
 * Reads a preset's registrations without an agent.
 * @template T
 * @param {Context} ctx
 * @param {string | undefined} preset
 * @param {(scope: unknown) => Promise<T>} read
 */
export async function inPresetScope(ctx, preset, read) {
  const registry = ctx.get('agentPresets')
  if (!registry?.acquireScope) return read(await registry?.standingKeyFor(preset))
  const lease = await registry.acquireScope(preset)
  try {
    return await read(lease.key)
  } finally {
    await lease[Symbol.asyncDispose]()
  }
}

/**
 * @param {Context} ctx
 * @param {Agent} agent
 */
export function runsCode(ctx, agent) {
  return ctx.get('tools').get(RUN_CODE, agent) !== undefined
}

/**
 * Whether listeners are given the tool list to edit. Where they are not, a tool can be hidden only by blocking it,
 * and that must be done before the step assembles.
 * @param {Context} ctx
 */
export async function assemblesTools(ctx) {
  const probe = {}
  let answer = true
  /** @type {Events['system-prompt/assemble']} */
  const look = async (_assembly, context, next) => {
    const assembly = await next()
    if (context === probe) answer = assembly.tools !== undefined
    return assembly
  }
  const stop = ctx.on('system-prompt/assemble', look, { prepend: true })
  await ctx.systemPrompt.assemble(probe).finally(stop)
  return answer
}

/**
 * @param {Assembly} assembly
 * @param {(tool: ToolSchema) => boolean} wanted
 * @returns {Assembly}
 */
export function filterTools(assembly, wanted) {
  return assembly.tools ? { ...assembly, tools: assembly.tools.filter(wanted) } : assembly
}

/**
 * Gives the agent `str_replace_editor`, which most presets lack.
 * @param {Agent} agent
 * @param {Fiber[]} mounted gains what must be disposed to take it away again
 */
export function mountEditor(agent, mounted) {
  return mount(agent, '@deepseek-ai/dsh-tool-str-replace-editor', {}, mounted)
}

/**
 * Has an agent that runs code call its tools directly.
 * @param {Agent} agent
 * @param {Fiber[]} mounted gains what must be disposed to undo it
 */
export function presentNatively(agent, mounted) {
  return mount(agent, '@deepseek-ai/dsh-agent-tool-presentation', { mode: 'native' }, mounted)
}

/**
 * Mounts one of the host's own packages on one agent. The loader resolves it, so it is the host's copy.
 * @param {Agent} agent
 * @param {string} name
 * @param {object} config
 * @param {Fiber[]} mounted
 */
async function mount({ ctx }, name, config, mounted) {
  const fiber = ctx.plugin(await ctx.get('loader').import(name), config)
  mounted.push(fiber)
  await fiber
}

/**
 * The events that the conversation wrote itself, without those that a fork inherits.
 * @param {Session} session
 * @returns {readonly SessionEvent[]}
 */
export function ownEvents(session) {
  /** @type {Session & { inheritedEventCount?: number, header: { seedLength?: number } }} */
  const { inheritedEventCount, header } = session
  return eventsOf(session).slice(inheritedEventCount ?? header.seedLength ?? 0)
}

/** The tools that we have blocked for one agent. */
export class Blocklist {
  #agent
  /** @type {Map<string, { tool: ToolSchema, lift: Dispose }>} */
  #blocked = new Map()

  /** @param {Agent} agent */
  constructor(agent) {
    this.#agent = agent
  }

  /** The agent's tools as they would be without this list, by name. */
  tools() {
    const blocked = Array.from(this.#blocked.values(), ({ tool }) => tool)
    const visible = schemasOf(this.#agent.ctx, this.#agent).filter(({ name }) => !this.#blocked.has(name))
    return [...visible, ...blocked].toSorted((a, b) => (a.name < b.name ? -1 : 1))
  }

  /**
   * Blocks these tools and no others.
   * @param {ToolSchema[]} tools
   * @returns {string[]} those that the host refused to block, as it does any tool registered on the agent itself
   */
  set(tools) {
    for (const [name, { lift }] of this.#blocked) {
      if (tools.some((tool) => tool.name === name)) continue
      this.#blocked.delete(name)
      lift()
    }
    return tools.filter((tool) => !this.#blocked.has(tool.name) && !this.#block(tool)).map((tool) => tool.name)
  }

  /** @param {ToolSchema} tool */
  #block(tool) {
    try {
      this.#blocked.set(tool.name, { tool, lift: this.#agent.ctx.get('tools').restrict({ deny: [tool.name] }) })
      return true
    } catch {
      return false
    }
  }
}
