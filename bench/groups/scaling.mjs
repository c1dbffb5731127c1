// Every input at its usual size and at ten times that, all at once, so that a cost in the product of two shows too.
import { conditionalPrompts, INSTRUCTIONS_ON, pinStore, prose, read, ruleFiles } from '../fixtures.mjs'
import { amount } from '../rows.mjs'
import { laps, withStopwatch } from '../subjects.mjs'
import { commandTime, firstSteps, resumed, sources, spent, touches } from '../timings.mjs'
import { mountCost } from './footprint.mjs'

const USUAL = { prompts: 500, ruleFiles: 200, pins: 1000, messageBytes: 4096, messages: 200, events: 2000 }

const MEASURES = {
  load: ['first step of a conversation', 'ms'],
  turn: ['first step of a turn', 'ms'],
  touch: ['step after a touch', 'ms'],
  pin: ['/pin', 'ms'],
  report: ['/prompter', 'ms'],
  resume: ['first step after resuming', 'ms'],
  memory: ['added memory', 'MB'],
}

export async function* scaling({ languages }) {
  for (const language of languages) {
    const [usual, large] = [await measure(language, 1), await measure(language, 10)]
    for (const [key, [what, unit]] of Object.entries(MEASURES)) {
      const growth = large[key] / usual[key]
      yield {
        what: `Ten times the input: ${what}`,
        input: `${language.name}, ${amount(usual[key], '')} → ${amount(large[key], unit)}`,
        unit: '×',
        values: { prompter: growth },
        target: '≤ 10 ×',
        met: growth > 0 && growth <= 10,
      }
    }
  }
}

async function measure(language, scale) {
  const size = Object.fromEntries(Object.entries(USUAL).map(([key, value]) => [key, value * scale]))
  const { paths, files: code } = sources(language, 10)
  const files = { ...code, ...ruleFiles(language, size.ruleFiles), ...pinStore(language, size.pins) }
  const config = { ...INSTRUCTIONS_ON, prompts: conditionalPrompts(language, size.prompts) }
  const turn = { say: prose(language, 'request', size.messageBytes), replies: [read(paths[0])] }

  const timed = await withStopwatch({ files, config }, async (host) => ({
    load: spent(await laps(host, { say: turn.say })),
    turn: spent(await firstSteps(host, language, 9, size.messageBytes)),
    touch: spent(await touches(host, paths)),
    pin: await commandTime(host, (index) => `/pin ${prose(language, index, 1)}`),
    report: await commandTime(host, () => '/prompter'),
    resume: spent(await resumed(host, language, paths[0], { messages: size.messages, events: size.events })),
  }))
  return { ...timed, memory: (await mountCost({ config, files, turn })).memory }
}
