// Tells our work from the host's, by whose code made each promise. The host's promises go on running while a listener
// of ours awaits something, and ours go on running after the listener that began them has returned.
import { promiseHooks } from 'node:v8'

const ourPromises = new WeakSet()
let isOurs = false
let openStretches = 0
/** When the running promise was resumed, if it is the host's within a stretch or ours outside one. Otherwise 0. */
let resumedAt = 0
/** All the time that the host's promises have taken while a stretch was open. */
let hostsTime = 0
/** The time that our promises have taken while none was. */
let backgroundTime = 0

promiseHooks.createHook({
  init(promise) {
    if (isOurs) ourPromises.add(promise)
  },
  before(promise) {
    isOurs = ourPromises.has(promise)
    if (isOurs ? openStretches === 0 : openStretches > 0) resumedAt = performance.now()
  },
  after() {
    if (resumedAt > 0 && isOurs) backgroundTime += performance.now() - resumedAt
    if (resumedAt > 0 && !isOurs) hostsTime += performance.now() - resumedAt
    isOurs = false
    resumedAt = 0
  },
})

/** The milliseconds that our promises have run outside any stretch since the last call. */
export function takeBackgroundTime() {
  const time = backgroundTime
  backgroundTime = 0
  return time
}

/**
 * Runs `work`, and takes the promises that it makes for ours or for the host's.
 * @template T
 * @param {'ours' | 'hosts'} whose
 * @param {() => T} work
 */
export function runAs(whose, work) {
  const wasOurs = isOurs
  isOurs = whose === 'ours'
  try {
    return work()
  } finally {
    isOurs = wasOurs
  }
}

/** Starts a stretch of our time. The function that it returns ends it, and gives its milliseconds. */
export function startStretch() {
  const start = performance.now()
  const hostsTimeAtStart = hostsTime
  // What is running now has begun the stretch, and is not subtracted from it.
  resumedAt = 0
  openStretches++
  return () => {
    openStretches--
    return performance.now() - start - (hostsTime - hostsTimeAtStart)
  }
}
