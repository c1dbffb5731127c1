// Assertions that the tests of every host share.
import assert from 'node:assert/strict'
import { count, systemText } from '../lab/index.mjs'
import { assertAccepted, assertRoomForSystemPrompt, isOurs, messagesOf } from './formats.mjs'

/** Every message of the plugin's in the log of a run's last conversation. */
export const oursIn = ({ events }) => events.flatMap(messagesOf).filter(isOurs)

export function assertOnce(requests, text) {
  assert.ok(requests.length > 0)
  for (const request of requests) assert.equal(count(request, text), 1, `"${text}" in step ${request.step}`)
}

export function assertDemoted(requests, text) {
  assertOnce(requests, text)
  for (const request of requests) assert.ok(!systemText(request).includes(text), `"${text}" in step ${request.step}`)
}

/** Asserts that nothing the plugin logged would make this host, or a later one, refuse the conversation. */
export function assertLoadable(run, changes) {
  assert.ok(oursIn(run).length > 0)
  for (const message of oursIn(run)) assertAccepted(message, changes.includes('format4') ? 4 : 3)
  assertRoomForSystemPrompt(run.events)
}
