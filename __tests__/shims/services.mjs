// Changes to the host's services.
import assert from 'node:assert/strict'
import { resolve } from 'node:path'
import { disguise, disguiseResult, hide, onAgent, wrap } from './patching.mjs'

const MOVED = 'working-directory/change'

/** The preset `code` is called `ptc`, and so is its section. */
export function ptcNames(ctx) {
  const rename = (id) => (id === 'code' ? 'ptc' : id)
  disguiseResult(Object.getPrototypeOf(ctx.agentPresets), 'composedPreset', rename)
  ctx.on('system-prompt/assemble', async (_assembly, _context, next) => {
    const assembly = await next()
    const sections = assembly.sections.map((one) => ({ ...one, name: one.name.replace('tools:code-', 'tools:ptc-') }))
    return { ...assembly, sections }
  })
}

/** A plugin's `rpc.handle` throws, and it can add a route under `/api/` instead. */
export function fetchRoutes(ctx) {
  const routes = new Map()
  const connection = Object.getPrototypeOf(ctx.connection)
  disguise(connection, 'rpc', () => ({ handle: () => assert.fail('cannot get property "webServer" without inject') }))
  connection.fetch = {
    register({ path, methods, requestBody, fetch }) {
      assert.match(path, /^\/api(\/[\w$.-]+)+$/)
      assert.equal(requestBody, 'buffered')
      routes.set(path, { methods, fetch })
      return () => routes.delete(path)
    },
  }
  // The real host asks this about every request under `/api/`, after its own check of Origin and Host.
  ctx.connection.interceptors.get = function (channel) {
    const own = Map.prototype.get.call(this, channel)
    const fetch = (request) => {
      const route = routes.get(new URL(request.url).pathname)
      return route?.methods.includes(request.method) ? route.fetch(request) : own.fetchHandler.fetch(request)
    }
    const matches = (endpoint) => routes.has(`/api/${endpoint}`) || own?.matches(endpoint)
    return own && { ...own, matches, fetchHandler: { fetch } }
  }
}

/** A tool that is registered with `{ when }` is left out of each step for which that answers false. */
export function conditionalTools(ctx) {
  const conditions = new Map()
  const tools = Object.getPrototypeOf(ctx.tools)
  wrap(tools, 'register', (register, tool, { when } = {}) => {
    if (when) conditions.set(tool.name, when)
    return register(tool)
  })
  onAgent(ctx, (agent) =>
    wrap(agent, 'step', async (step, assembly) => {
      const { signal } = agent.phase.abort
      const admitted = await Promise.all(assembly.tools.map(({ name }) => conditions.get(name)?.({ agent, signal })))
      return step({ ...assembly, tools: assembly.tools.filter((_, index) => admitted[index] !== false) })
    }),
  )
}

export const noPresentAs = (ctx) => hide(Object.getPrototypeOf(ctx.tools), 'presentAs')

/**
 * `{{cwd}}` is gone, and a service knows the current directory, which `/cd` moves. The real host's tools do not follow
 * it, and a conversation that has moved will not reopen.
 */
export function workingDirectory(ctx) {
  const get = ({ log, header }) => log.findLast(({ type }) => type === MOVED)?.data.cwd ?? header.cwd
  ctx.provide('workingDirectory', { get })
  ctx.commands.register({
    name: 'cd',
    description: 'Move the current directory.',
    input: { hint: 'path' },
    handler({ agent: { session }, rawInput }) {
      session.append(MOVED, { cwd: resolve(get(session), rawInput.trim()) })
      return { kind: 'success' }
    },
  })
  ctx.on('system-prompt/assemble', async (_assembly, _context, next) => {
    const assembly = await next()
    const { cwd: _, ...variables } = assembly.variables
    const sections = assembly.sections.map((one) => ({ ...one, text: one.text.replace(/ Your working dir.*/, '') }))
    return { ...assembly, sections, variables }
  })
}
