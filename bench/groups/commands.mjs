// How long a user waits for a command or for the inspector, with a large store and many rules.
import assert from 'node:assert/strict'
import { randomUUID } from 'node:crypto'
import { INSTRUCTIONS_ON, pinStore, prose, ruleFiles } from '../fixtures.mjs'
import { figure, median, under } from '../rows.mjs'
import { withHost } from '../subjects.mjs'
import { commandTime, SETTLE } from '../timings.mjs'

const PINS = 10_000
const RULES = 500

export async function* commands({ languages }) {
  for (const language of languages) {
    const files = { ...pinStore(language, 12), ...ruleFiles(language, RULES) }
    const [[store, manyPins]] = Object.entries(pinStore(language, PINS))
    const times = await withHost({ files, config: INSTRUCTIONS_ON }, async (host) => {
      await host.play(SETTLE, { say: prose(language, 'request', 200) })
      const report = await commandTime(host, () => '/prompter')
      const inspector = await inspectorTime(host)
      await host.play({ write: `../${store}`, text: manyPins })
      return {
        [`/pin with ${figure(PINS)} stored pins`]: await commandTime(host, (run) => `/pin ${prose(language, run, 1)}`),
        [`/prompter with ${RULES} rules`]: report,
        [`Inspector's data with ${RULES} rules`]: inspector,
      }
    })
    for (const [what, time] of Object.entries(times)) {
      yield { what, input: language.name, ...under(50, 'ms', { prompter: time }) }
    }
  }
}

/** The page's own call, over HTTP, until its answer is parsed. Drawing it is not timed. */
async function inspectorTime({ url, requests }) {
  const payload = { method: 'report', input: { sessionId: requests[0].session } }
  const runs = []
  while (runs.length < 5) {
    const body = JSON.stringify({ type: 'client-request', rpcId: randomUUID(), method: 'call', payload })
    const start = performance.now()
    const headers = { 'content-type': 'application/json' }
    const response = await fetch(`${url}/dsh-prompter/call`, { method: 'POST', headers, body })
    const { result } = await response.json()
    runs.push(performance.now() - start)
    assert.ok(result.value.value.report.items.length >= RULES, 'The report lists every rule.')
  }
  return median(runs)
}
