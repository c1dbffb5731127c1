// The cordis plugin that applies a list of changes inside the real host.
import * as assembly from './assembly.mjs'
import * as loop from './loop.mjs'
import * as services from './services.mjs'
import * as session from './session.mjs'

const CHANGES = { ...assembly, ...loop, ...services, ...session }

export const name = 'host-shim'
export const inject = ['agentPresets', 'commands', 'connection', 'systemPrompt', 'tools']

export function apply(ctx, { changes }) {
  for (const change of changes) CHANGES[change](ctx)
  // The plugin's row waits for this, since a real host has its seams from the start.
  ctx.provide('hostShim', changes)
}
