// A cordis plugin that times our plugin's listeners from outside, while the real loop calls them.
import { runAs, startStretch, takeBackgroundTime } from './attribution.mjs'

export const name = 'stopwatch'

/**
 * One model step, in milliseconds.
 * @typedef {object} Lap
 * @property {number} step its place in the turn, from 1
 * @property {Record<string, number>} byEvent the time in our listeners, without that in `next()`. Under `background`,
 *   that of the work which they began and did not wait for.
 * @property {number} ours the sum of those
 * @property {number} host the rest of the step, without the wait for the model
 */

/** @typedef {(...args: any[]) => any} Listener */

/** @param {any} ctx */
export function apply(ctx) {
  /** @type {Lap[]} */
  const laps = []
  let lap = newLap()

  /**
   * @param {string} event
   * @param {number} time
   */
  function charge(event, time) {
    lap.byEvent[event] = (lap.byEvent[event] ?? 0) + time
    lap.ours += time
  }

  /** @type {(event: string, listener: Listener) => Listener} */
  const timeCall = (event, listener) => (...args) => {
    const start = performance.now()
    const result = runAs('ours', () => listener(...args))
    charge(event, performance.now() - start)
    return result
  }

  /** @type {(event: string, listener: Listener) => Listener} */
  const timeWaterfall = (event, listener) => async (...args) => {
    const next = args.pop()
    let endStretch = startStretch()
    async function untimedNext() {
      charge(event, endStretch())
      try {
        return await runAs('hosts', next)
      } finally {
        endStretch = startStretch()
      }
    }
    try {
      return await runAs('ours', () => listener(...args, untimedNext))
    } finally {
      charge(event, endStretch())
    }
  }

  // cordis binds a listener at each dispatch. Replacing `bind` times it and leaves its identity, which disposal needs.
  const seen = new WeakSet()
  ctx.on('internal/dispatch', (/** @type {string} */ mode, /** @type {string} */ event) => {
    for (const { ctx: owner, callback } of ctx.events._hooks[event] ?? []) {
      if (seen.has(callback)) continue
      seen.add(callback)
      if (owner.fiber.entry?.options.id !== 'prompter') continue
      const time = mode === 'waterfall' ? timeWaterfall : timeCall
      callback.bind = (/** @type {unknown} */ self) => time(event, Function.prototype.bind.call(callback, self))
    }
  })

  // What came before the conversation belongs to the host's start, or to another conversation.
  function startOver() {
    takeBackgroundTime()
    lap = newLap()
  }
  ctx.on('session/created', startOver, { global: true, prepend: true })

  ctx.on('session/event', (/** @type {unknown} */ _session, /** @type {any} */ { type, data }) => {
    if (type === 'turn/start' || type === 'step/end') charge('background', takeBackgroundTime())
    if (type === 'turn/start') {
      lap.start = performance.now()
      lap.oursBeforeStart = lap.ours
    }
    if (type !== 'step/end') return
    const { start, waited, byEvent, ours, oursBeforeStart } = lap
    const host = performance.now() - start - waited - (ours - oursBeforeStart)
    laps.push({ step: data.step, byEvent, ours, host })
    lap = newLap()
  })

  // The model's wait begins when the request is made, and so includes sending it.
  const { fetch } = globalThis
  globalThis.fetch = async (...args) => {
    const start = performance.now()
    const response = await fetch(...args)
    lap.waited += performance.now() - start
    return response
  }

  ctx.provide(name, { take: () => laps.splice(0) })
}

/** Between turns the host is idle, so its clock starts again with each. Whatever we do there is still counted. */
function newLap() {
  /** @type {Record<string, number>} */
  const byEvent = {}
  return { start: performance.now(), waited: 0, byEvent, ours: 0, oursBeforeStart: 0 }
}
