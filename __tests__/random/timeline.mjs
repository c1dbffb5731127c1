// Walks the wire beside the journal, and says of each request what the user had done by then.
import { isDeepStrictEqual } from 'node:util'
import { systemText, textOf, toolResults, userTexts } from '../lab/index.mjs'
import { GUIDANCE, READABLE } from './generate.mjs'
import { BOOTSTRAP, contentOf } from './play.mjs'
import { view } from './view.mjs'

const KEYWORDS = Object.values(GUIDANCE).flatMap((one) => one.keyword ?? [])
const keywordsIn = (text) => KEYWORDS.filter((word) => new RegExp(`(?<![a-z])${word}(?![a-z])`, 'i').test(text))

/** `met` holds the conditions that the wire shows were met; `tried`, those that may have been. */
const newConversation = () => ({ met: new Set(), tried: new Set(), plan: false, heard: new Set() })
const forkOf = (parent) => structuredClone(parent)

/** Yields `{ report, last }` for each `/prompter`, and a moment for each request that is not a compaction. */
export function* timeline({ requests, journal }) {
  const world = { texts: new Map(), recent: [], kept: new Set(), typed: new Set(), steered: new Set(), removed: false }
  const children = new Map()
  let main = newConversation()
  let read = 0

  for (let index = 0; index <= requests.length; index++) {
    for (; journal[read]?.at <= index; read++) {
      const fact = journal[read]
      if (fact.report) yield { index, report: fact.report, last: main.last, world }
      main = follow(fact, world, main)
    }
    const request = requests[index]
    if (!request) return
    if (request.child && !children.has(request.session)) {
      children.set(request.session, { ...newConversation(), tried: new Set([...main.met, ...main.tried]) })
    }
    const conversation = request.child ? children.get(request.session) : main
    if (request.compaction) conversation.compacting = true
    else yield observe(index, request, conversation, world)
  }
}

/** Applies one entry of the journal, and returns the conversation that the user is in afterwards. */
function follow({ action, set, text, typed, steered, keep, removed }, world, main) {
  if (action) world.recent = []
  if (set) {
    world.recent.push({ key: set, before: world.texts.get(set) ?? null })
    world.texts.set(set, text)
  }
  if (typed) {
    world.typed.add(typed)
    if (steered) world.steered.add(typed)
    for (const keyword of keywordsIn(typed)) main.tried.add(keyword)
  }
  for (const name of keep ?? []) world.kept.add(name)
  world.removed ||= removed
  if (action && 'plan' in action) main.plan = action.plan
  if (action?.rewind) Object.assign(main, { rewound: true, met: new Set() })
  if (action?.fork) return forkOf(main)
  return action?.open ? newConversation() : main
}

function observe(index, request, conversation, world) {
  const { last: previous, compacting, rewound, met, tried, heard } = conversation
  const bootstrap = systemText(request) === BOOTSTRAP.systemPrompt
  const typed = userTexts(request).filter((text) => world.typed.has(text))
  const said = typed.filter((text) => !heard.has(text))
  const results = toolResults(request).join('\n')
  const shown = [...typed.flatMap(keywordsIn), ...READABLE.filter((path) => results.includes(contentOf(path)))]
  for (const text of said) heard.add(text)
  for (const condition of shown) {
    met.add(condition)
    tried.add(condition)
  }

  const moment = {
    index,
    request,
    bootstrap,
    previous,
    rewound,
    said,
    world,
    conversation,
    ...view(request, world.typed),
    ...comparison(previous, request, compacting),
  }
  const call = JSON.stringify(request.reply.args ?? {})
  for (const path of READABLE.filter((one) => call.includes(one))) tried.add(path)
  const last = { request, bootstrap, standing: moment.standing }
  Object.assign(conversation, { last, compacting: false, rewound: false })
  return moment
}

/** `shared` counts the leading messages that are as in the request before; the system prompt is compared apart. */
function comparison(previous, { messages }, compacting) {
  const before = previous?.request.messages ?? []
  const same = (message, index) => {
    const now = messages[index]
    const pruned = message.role === 'tool' && now?.role === 'tool' && textOf(now).includes('pruned')
    return index === 0 || pruned || isDeepStrictEqual(message, now)
  }
  const differs = before.findIndex((message, index) => !same(message, index))
  const appended = differs < 0
  const compacted = Boolean(compacting) && !appended && textOf(messages[1]).includes('Summary of earlier work.')
  return { appended, shared: appended ? before.length : differs, compacted }
}
