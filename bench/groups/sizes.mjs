// Characters on the wire in short conversations. They are the host's own text, so the language does not matter.
import { atMost, column } from '../rows.mjs'
import { each, withHost } from '../subjects.mjs'
import { characters, parts, sharedParts, uncached } from '../wire.mjs'

const PLAN = [{ say: 'Hello.' }, { command: '/plan' }, { say: 'Plan it.' }, { command: '/plan off' }, { say: 'Do it.' }]

export async function* sizes({ subjects }) {
  const web = await each(subjects, (subject) =>
    withHost(subject, async (host) => {
      await host.play(...PLAN, { open: { preset: 'code' } }, ...PLAN)
      return { standard: host.requests.slice(0, 3), code: host.requests.slice(3) }
    }),
  )
  for (const [preset, factor] of Object.entries({ standard: 5, code: 24 })) {
    const added = column(web, (requests) => {
      const [, on, off] = uncached(requests[preset])
      return on + off
    })
    const headline = `Uncached characters for a plan toggle (${preset} preset)`
    const what = 'Plan on, then off: uncached characters'
    yield { what, headline, input: preset, ...atMost(1 / factor, 'reminder', added) }
  }
  for (const preset of ['standard', 'code']) {
    const first = column(web, (requests) => characters(parts(requests[preset][0]).toSpliced(1, 1)))
    yield { what: 'First request: characters of its messages', input: preset, ...atMost(1.15, 'reminder', first) }
  }

  const second = await each(subjects, (subject) =>
    withHost({ ...subject, profile: 'headless' }, async (host) => {
      await host.play({ say: 'List the files.' }, { open: {} }, { say: 'Count the lines.' })
      const [earlier, later] = host.requests.map(parts)
      return characters(later.slice(sharedParts(earlier, later)))
    }),
  )
  yield {
    what: 'Second conversation: characters from the first difference',
    input: 'headless',
    ...atMost(1 / 10, 'reminder', second),
  }

  const coordinator = await withHost({ config: { roles: { presets: ['standard'] } } }, async (host) => {
    await host.play(PLAN[0])
    return characters(parts(host.requests[0]))
  })
  yield {
    what: "Coordinator's first request: characters, with tools",
    input: 'standard',
    ...atMost(0.75, 'host', { prompter: coordinator, host: characters(parts(web.host.standard[0])) }),
  }
}
