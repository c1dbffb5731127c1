// A working day of 60 turns: is guidance ever missing, and what does it cost?
import assert from 'node:assert/strict'
import { allText, comparable, systemText, textOf } from '../../__tests__/lab/index.mjs'
import { INSTRUCTIONS_ON } from '../fixtures.mjs'
import { column, COLUMNS, figure, none, sum } from '../rows.mjs'
import { each, withHost } from '../subjects.mjs'
import { characters, contexts, parts, sharedParts, uncached } from '../wire.mjs'
import { isGuide, workday } from '../workday.mjs'

export async function* day({ subjects, languages }) {
  for (const language of languages) {
    const runs = await each(subjects, (subject) => play(subject, language))
    const wanted = guidanceInForce(runs.host, workday(language, { hasPins: false }).steps)
    const input = `${language.name}, ${wanted.size} requests`

    yield {
      what: 'Day: requests that lack guidance in force',
      headline: 'Requests that lack guidance in force, in a 60-turn day',
      input,
      ...none(column(runs, (requests) => lacking(requests, wanted))),
    }
    yield {
      what: 'Day: of those, lacking a section or a pin',
      input,
      ...none(column(runs, (requests) => lacking(requests, wanted, (text) => !isGuide(text)))),
    }
    yield {
      what: 'Day: cache breaks outside compaction',
      input,
      ...none(column(runs, (requests) => sum(contexts(requests).map(breaks)))),
    }

    const once = (context) => characters([...new Set(context.flatMap(({ key }) => wanted.get(key)))])
    const least = sum(contexts(runs.prompter).map(once))
    const sent = column(runs, (requests) => sum(contexts(requests).map(guidanceSent)))
    yield {
      what: 'Day: guidance characters sent',
      input,
      values: sent,
      target: `≤ 115% of the least, ${figure(least)} (is ${figure((sent.prompter / least) * 100)}%)`,
      met: sent.prompter <= least * 1.15,
    }

    const missed = column(runs, (requests) => sum(uncached(requests)))
    const { prompter, ...peers } = missed
    const ratio = ([name, value]) => `${figure((prompter / value) * 100)}% of ${COLUMNS[name]}`
    yield {
      what: 'Day: uncached characters',
      headline: 'Characters that miss the prefix cache, in the same day',
      input,
      values: missed,
      target: `(is ${Object.entries(peers).map(ratio).join(', ')})`,
    }
  }
}

/** Plays the day. A request's `key` is the same for every subject. */
function play(subject, language) {
  const { files, steps } = workday(language, { hasPins: subject.plugin })
  return withHost({ ...subject, files, config: subject.plugin ? INSTRUCTIONS_ON : undefined }, async (host) => {
    await host.play(...steps)
    const bodies = comparable(host.record)
    const counts = new Map()
    return host.requests.map((request, index) => {
      const kind = `step ${request.step}, child ${request.child}, compaction ${request.compaction}`
      const ordinal = counts.get(kind) ?? 0
      counts.set(kind, ordinal + 1)
      return { ...request, ...bodies[index], ordinal, key: `${kind}, request ${ordinal}` }
    })
  })
}

/** By request: each paragraph of the bare host's system prompt, and the script's pins and files. */
function guidanceInForce(bare, steps) {
  const wanted = new Map()
  for (const request of contexts(bare).flat()) {
    const scripted = steps[request.step].inForce(request, request.ordinal)
    const paragraphs = systemText(request).split('\n\n')
    const sections = paragraphs.filter((paragraph) => !scripted.some((text) => paragraph.includes(text)))
    wanted.set(request.key, [...sections, ...scripted])
  }
  return wanted
}

function lacking(requests, wanted, counts = () => true) {
  const asked = contexts(requests).flat()
  assert.deepEqual(new Set(asked.map(({ key }) => key)), new Set(wanted.keys()), 'the same requests as the bare host')
  return asked.filter((request) => {
    const text = allText(request)
    return wanted.get(request.key).some((guidance) => counts(guidance) && !text.includes(guidance))
  }).length
}

function breaks(context) {
  const all = context.map(parts)
  return all.slice(1).filter((later, index) => sharedParts(later, all[index]) < all[index].length).length
}

/** Every system prompt and every reminder of a context, each counted when it first appears in its place. */
function guidanceSent(context) {
  const sent = new Map()
  for (const { messages } of context) {
    for (const [index, message] of messages.entries()) {
      const text = textOf(message)
      if (message.role === 'system' || text.startsWith('<system-reminder')) sent.set(`${index} ${text}`, text)
    }
  }
  return characters([...sent.values()])
}
