// Changes to the order of events in a step.
import { onAgent, wrap } from './patching.mjs'

/** A step's messages are logged after `agent/request`, and the request is derived after that. */
export function lateAdmission(ctx) {
  onAgent(ctx, (agent) => {
    let pending = []
    let derived
    wrap(agent, 'preStep', async (preStep, ...args) => {
      const decision = await preStep(...args)
      if (decision.kind !== 'enter') return decision
      pending = decision.messages
      // The loop still sees how many messages there are, and finds none to log.
      return { ...decision, messages: { length: pending.length, *[Symbol.iterator]() {} } }
    })
    wrap(agent, 'buildRequest', (buildRequest, turn, step, tools, system, messages, signal) => {
      derived = messages
      return buildRequest(turn, step, tools, system, messages, signal)
    })
    wrap(agent.dispatch, 'waterfall', async (waterfall, name, ...args) => {
      const result = await waterfall(name, ...args)
      if (name === 'agent/request') {
        for (const message of pending) agent.session.append('user/message', message, { surfaceOp: 'append' })
        pending = []
        derived.splice(0, Infinity, ...agent.session.deriveMessages())
      }
      return result
    })
  })
}

/** After `/switch-model`, the next `agent/request` compacts, in a listener prepended later than the plugin's mount. */
export function switchCompaction(ctx) {
  const switching = new WeakSet()
  ctx.commands.register({
    name: 'switch-model',
    description: 'Act as a switch to a model with a smaller window.',
    handler: ({ agent }) => (switching.add(agent), { kind: 'success' }),
  })
  onAgent(ctx, (agent) => {
    const compact = async ({ signal }, next) => {
      const config = await next()
      if (switching.delete(agent)) {
        await ctx.get('agentPresets').serviceFor(agent, 'compaction').compactIfNeeded(agent, 'context-overflow', signal)
      }
      return config
    }
    agent.ctx.on('agent/request', compact, { prepend: true })
  })
}

/** Stands for no real version: `agent/pre-step` is never dispatched. */
export function noPreStep(ctx) {
  onAgent(ctx, (agent) =>
    wrap(agent.dispatch, 'waterfall', (waterfall, name, payload, last) =>
      name === 'agent/pre-step' ? last() : waterfall(name, payload, last),
    ),
  )
}
